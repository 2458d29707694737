package e2e

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"spectrad/internal/e2e/testenv"
	"spectrad/internal/record"
)

type photographOutput struct {
	Status     record.Status
	Code       record.Code
	Rows       int
	MMPerPixel float64                         `json:"mm_per_pixel"`
	SetAside   []struct{ Kind record.Fixture } `json:"set_aside"`
	Kernels    []record.Kernel
}

func TestPhotographsAsPeopleTakeThem(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]struct {
		kernels, rows int
		setAside      record.Fixture
	}{
		"colour-card": {20, 480, record.ColourCard},
		"scale-strip": {18, 480, record.ScaleStrip},
		"halo":        {16, 480, record.Reflection},
		"glare":       {15, 480, ""},
		"two-grains":  {2, 900, ""},
		"sideways":    {7, 400, ""},
	} {
		got := jsonLines[photographOutput](t, spectrad(t, "kernels", testenv.Shared(t, "cases/"+name+".jpg"), "--json"))[0]
		var setAside record.Fixture
		for _, f := range got.SetAside {
			setAside += f.Kind
		}
		if len(got.Kernels) != want.kernels || got.Rows != want.rows || setAside != want.setAside {
			t.Errorf("%s: %d kernels in %d rows, and %q set aside; want %v", name, len(got.Kernels), got.Rows, setAside, want)
		}
	}
}

func TestAStripSetsTheScaleAndAPictureWithoutOneIsABadScan(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, name := range []string{"glare.jpg", "scale-strip.jpg"} {
		data, err := os.ReadFile(testenv.Shared(t, filepath.Join("cases", name)))
		check(t, err)
		writeFile(t, dir, name, string(data))
	}
	run := try(t, "kernels", dir, "--scale-from", "strip=90", "--json")
	run.wantFailure(t, 1, "1 of 2 images")
	got := jsonLines[photographOutput](t, run.stdout)
	if got[0].Status != record.BadScan || got[0].Code != record.NoScale || got[0].Kernels != nil {
		t.Errorf("without a strip: %+v", got[0])
	}
	if math.Abs(got[1].MMPerPixel-0.25) > 0.002 || len(got[1].Kernels) != 18 {
		t.Errorf("with a strip of 360 pixels: %v mm a pixel, and %d kernels", got[1].MMPerPixel, len(got[1].Kernels))
	}
	try(t, "kernels", dir, "--scale-from", "90").wantFailure(t, 2, "strip=100")
}
