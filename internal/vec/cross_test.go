//go:build linux && amd64

package vec

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"spectrad/internal/testenv"
)

func goFor(t *testing.T, arch string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "go"), args...)
	cmd.Env = append(os.Environ(), "GOARCH="+arch, "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("go %v for %s: %v\n%s", args, arch, err, out)
	}
}

func TestNEONKernelsUnderEmulation(t *testing.T) {
	if testing.Short() {
		t.Skip("cross-compiles")
	}
	qemu, binary := testenv.Program(t, "qemu-aarch64-static"), filepath.Join(t.TempDir(), "vec.test")
	goFor(t, "arm64", "test", "-c", "-vet=asmdecl", "-o", binary)
	// Short mode also cuts the number of random cases to a fifth.
	out, err := exec.CommandContext(t.Context(), qemu, binary, "-test.short", "-test.v", "-test.skip=/portable", "-rapid.nofailfile").CombinedOutput()
	if err != nil || !bytes.Contains(out, []byte("PASS: TestProductsMatchGonum/kernels")) {
		t.Fatalf("the kernels failed or did not run: %v\n%s", err, out)
	}
}

func TestBuildsWithoutKernels(t *testing.T) {
	if testing.Short() {
		t.Skip("cross-compiles")
	}
	goFor(t, "arm", "build")
}
