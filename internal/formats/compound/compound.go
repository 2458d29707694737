// Package compound opens Microsoft's compound files, in which old Excel workbooks and some instruments' files are kept.
package compound

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/richardlehane/mscfb"

	"spectrad/internal/formats/decode"
)

// Is reports whether a file that starts with head is a compound file.
func Is(head []byte) bool { return bytes.HasPrefix(head, []byte("\xd0\xcf\x11\xe0")) }

// Streams returns those of the named streams that the file has at its top level.
func Streams(data []byte, names ...string) (streams map[string]decode.Bytes, err error) {
	defer func() {
		// A damaged directory can make the library panic.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the file is cut short or damaged: %v", cause)
		}
	}()
	file, err := mscfb.New(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("the file is cut short or damaged: %w", err)
	}
	streams = map[string]decode.Bytes{}
	for _, stream := range file.File {
		if len(stream.Path) > 0 || !slices.Contains(names, stream.Name) || streams[stream.Name] != nil {
			continue
		}
		if _, err := decode.Bytes(data).Part("the stream "+stream.Name, 0, stream.Size); err != nil {
			return nil, err
		}
		content := make([]byte, stream.Size)
		if _, err := io.ReadFull(stream, content); err != nil {
			return nil, fmt.Errorf("the file is cut short or damaged: %w", err)
		}
		streams[stream.Name] = content
	}
	return streams, nil
}
