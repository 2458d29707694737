package pipeline

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/klauspost/compress/gzip"
)

const (
	// format is the version of the model file, which is gzipped JSON.
	format = 3
	// oldestFormat has one output, and a limit on novelty for a mismatch, which is no longer read.
	oldestFormat = 1
	// maxFile and maxText limit a model, as stored and unpacked.
	maxFile = 128 << 20
	maxText = 384 << 20
	// tolerance allows for another processor's rounding, as a fraction of the largest output.
	tolerance = 1e-6
)

var errTooLarge = fmt.Errorf("a model may take %d MB, and %d MB unpacked, and this one takes more", maxFile>>20, maxText>>20)

// content is a file's JSON: the first output, which is all that a file of format 1 has, and then the others.
type content struct {
	Spec
	Further []Spec `json:"further_outputs,omitempty"`
}

// Seal makes a model with an output for each spec, whose SelfTest need hold only rows. One with classes comes first.
func Seal(specs ...Spec) (*Model, error) {
	var outputs Panel
	for _, spec := range specs {
		output, err := sealOutput(spec)
		if err != nil {
			return nil, err
		}
		outputs = append(outputs, output)
	}
	if err := checkOutputs(outputs); err != nil {
		return nil, err
	}
	all := content{Spec: outputs[0].Spec}
	for _, output := range outputs[1:] {
		all.Further = append(all.Further, output.Spec)
	}
	text, err := json.Marshal(&all)
	if err != nil {
		return nil, fmt.Errorf("writing the model: %w", err)
	}
	var file bytes.Buffer
	packer := gzip.NewWriter(&file)
	if _, err := packer.Write(text); err != nil {
		return nil, err
	}
	if err := packer.Close(); err != nil {
		return nil, err
	}
	if len(text) > maxText || file.Len() > maxFile {
		return nil, errTooLarge
	}
	return assemble(outputs, file.Bytes())
}

func sealOutput(spec Spec) (*Model, error) {
	spec.Format = format
	spec.SelfTest = slices.Clone(spec.SelfTest)
	m, err := newModel(spec)
	if err != nil {
		return nil, err
	}
	for i, probe := range m.SelfTest {
		if m.SelfTest[i].Output, err = m.probe(probe.Row); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// LoadFile reads a model from a file and tests it.
func LoadFile(path string) (*Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("reading the model: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFile+1))
	if err != nil {
		return nil, fmt.Errorf("reading the model: %w", err)
	}
	m, err := Load(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// Load reads a model from the bytes of its file, which it keeps, and tests it.
func Load(data []byte) (*Model, error) {
	text, err := unpack(data)
	if err != nil {
		return nil, err
	}
	var all content
	if err := json.Unmarshal(text, &all); err != nil || all.Format < oldestFormat || all.Format > format {
		return nil, explainRefusal(text, err)
	}
	var outputs Panel
	for _, spec := range append([]Spec{all.Spec}, all.Further...) {
		migrate(&spec)
		output, err := loadOutput(spec)
		if err != nil {
			return nil, err
		}
		outputs = append(outputs, output)
	}
	m, err := assemble(outputs, data)
	if err != nil {
		return nil, damaged(err)
	}
	return m, nil
}

// migrate states in today's terms what an older format left unsaid.
func migrate(spec *Spec) {
	const ratioAlone = 3 // the first format whose nonconformity is not the geometric mean of a distance and a ratio
	if spec.Format < ratioAlone {
		spec.Rules.DistanceWeight = 0.5
	}
}

func loadOutput(spec Spec) (*Model, error) {
	m, err := newModel(spec)
	if err != nil {
		return nil, damaged(err)
	}
	if err := m.selfTest(); err != nil {
		return nil, fmt.Errorf("the model fails its self-test: %w; train it again, or copy it anew", err)
	}
	return m, nil
}

var errNotAModel = errors.New("this is not a spectrad model; `spectrad train` makes one")

func damaged(err error) error {
	return fmt.Errorf("the model is damaged (%w); copy it anew, or train it again", err)
}

func unpack(data []byte) ([]byte, error) {
	if len(data) > maxFile {
		return nil, errTooLarge
	}
	packed, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, errNotAModel
	}
	text, err := io.ReadAll(io.LimitReader(packed, maxText+1))
	switch {
	case err != nil:
		return nil, damaged(err)
	case len(text) > maxText:
		return nil, errTooLarge
	}
	return text, nil
}

// explainRefusal tells a newer model, which need not parse, from a damaged one.
func explainRefusal(text []byte, cause error) error {
	var head struct{ Format int }
	err := json.Unmarshal(text, &head)
	switch {
	case err != nil || head.Format < oldestFormat:
		return errNotAModel
	case head.Format > format:
		return fmt.Errorf("the model has format %d, and this spectrad reads format %d; update spectrad", head.Format, format)
	}
	return damaged(cause)
}

func idOf(file []byte) string {
	sum := sha256.Sum256(file)
	return hex.EncodeToString(sum[:])
}

// probe returns everything that the chains make of a row.
func (m *Model) probe(row []float64) ([]float64, error) {
	if len(row) != m.width() {
		return nil, errors.New("a test row has the wrong length")
	}
	e, failed := m.engine.Weigh(row, make([]float64, m.engine.Work()))
	if failed != "" {
		return nil, fmt.Errorf("step %s has no result for a test row", failed)
	}
	return slices.Concat(e.Scores, e.Distances, []float64{e.Novelty}), nil
}

func (m *Model) selfTest() error {
	if len(m.SelfTest) == 0 {
		return errors.New("it has no test rows")
	}
	for i, probe := range m.SelfTest {
		got, err := m.probe(probe.Row)
		if err != nil {
			return err
		}
		n := m.engine.steps.Out()
		if len(got) != len(probe.Output) || !agree(got[:n], probe.Output[:n]) || !agree(got[n:], probe.Output[n:]) {
			return fmt.Errorf("test row %d gives another result than when the model was trained", i+1)
		}
	}
	return nil
}

func agree(got, want []float64) bool {
	size := max(-slices.Min(want), slices.Max(want))
	return slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance*size })
}
