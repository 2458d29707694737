//go:build !linux

package insion

import "os"

// at115200 lets every rate pass: only on Linux is the client's rate looked at.
func at115200(*os.File) bool { return true }
