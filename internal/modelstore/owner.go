package modelstore

import (
	"io/fs"
	"os/user"
	"strconv"
	"syscall"
)

// ownerOf names the user who owns a file, by number if there is no name.
func ownerOf(info fs.FileInfo) string {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return ""
	}
	id := strconv.FormatUint(uint64(stat.Uid), 10)
	owner, err := user.LookupId(id)
	if err != nil {
		return "uid " + id
	}
	return owner.Username
}
