package instrument

import (
	"os"
	"testing"

	"spectrad/acquire"
	"spectrad/pipeline"
	"spectrad/store/session"
)

// The result is committed next, and a replay finds it in the store if the station dies then.
func TestAChangeOfModelIsInTheFileBeforeItsFirstResult(t *testing.T) {
	dir := t.TempDir()
	r := &recorder{folder: session.NewFolder(dir, 1<<30), writing: func() func() { return func() {} }}
	r.header.Instrument = "bench"
	defer r.close()
	r.roll(acquire.State{}, pipeline.Product{}, 0)
	r.judgedBy(pipeline.Product{Models: pipeline.Panel{new(pipeline.Model)}})

	files, err := session.List(dir)
	if err != nil || len(files) != 1 {
		t.Fatal(files, err)
	}
	file, err := os.Open(files[0].Path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	models := 0
	for reader, err := session.NewReader(file); err == nil; {
		var item session.Item
		if item, err = reader.Next(); item.Model != nil {
			models++
		}
	}
	if models != 2 {
		t.Errorf("the file has %d models, want 2", models)
	}
}
