// Package foss reads the .nir and .cal files of FOSS's WinISI and ISIscan.
// FOSS publishes no layout: this one follows two public descriptions that agree.
package foss

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"spectrad/internal/formats/decode"
	"spectrad/internal/spectrum"
)

// Offsets in the header.
const (
	atSamples       = 2
	atDeleted       = 4
	atPoints        = 6
	atConstituents  = 8
	atSegments      = 0xa0
	atSegmentPoints = 0xa2
	atSpacing       = 0xca
	atStarts        = 0xcc
	atSteps         = 0xe8
	atNames         = 0x180
	headerSize      = 0x380
)

// A sample has a header, a spectrum that is padded to whole blocks, and a block of reference values.
const (
	idSize           = 13
	atDeletedMark    = 15
	sampleHeaderSize = 256
	blockSize        = 128
)

const (
	maxSegments     = 7
	maxConstituents = 32
	nameSize        = 16
	evenSpacing     = 1
)

// Is reports whether a binary file that starts with head is from FOSS. It has no signature, so its segments must add up.
func Is(head []byte) bool {
	const (
		nir = 1
		cal = 2
	)
	b := decode.Bytes(head)
	if len(b) < atNames || (b.U16(0) != nir && b.U16(0) != cal) || b.U16(atSegments) > maxSegments {
		return false
	}
	var points int64
	for i := range int(b.U16(atSegments)) {
		points += b.U16(atSegmentPoints + 2*i)
	}
	return points > 0 && points == b.U16(atPoints)
}

// Parse reads the samples that are not deleted, as log(1/R), with their reference values.
func Parse(data decode.Bytes) (*decode.File, error) {
	header, err := data.Part("the header", 0, headerSize)
	if err != nil {
		return nil, err
	}
	if !Is(header) || header.U16(atConstituents) > maxConstituents {
		return nil, errors.New("the header of this FOSS file is damaged")
	}
	if header.U16(atSpacing) != evenSpacing {
		return nil, errors.New("this FOSS file is from a filter instrument, or has uneven channels; export it as text")
	}
	x := positions(header)
	kept := decode.WithoutOverlaps(x)
	t := &spectrum.Table{Axis: decode.Nanometres.Axis(decode.Pick(x, kept)), Quantity: spectrum.Absorbance}
	size := sampleHeaderSize + (4*len(x)+blockSize-1)/blockSize*blockSize + blockSize
	samples, err := data.Part("the list of samples", headerSize, (header.U16(atSamples)+header.U16(atDeleted))*int64(size))
	if err != nil {
		return nil, err
	}
	var values []decode.Bytes
	for ; len(samples) > 0; samples = samples[size:] {
		if samples[atDeletedMark] != 0 {
			continue
		}
		y := samples[sampleHeaderSize:][:4*len(x)].Values(4, decode.Bytes.F32, 1)
		t.Rows = append(t.Rows, spectrum.Row{Name: samples[:idSize].Text(), Y: decode.Pick(y, kept)})
		values = append(values, samples[size-blockSize:size])
	}
	if len(t.Rows) == 0 {
		return nil, errors.New("this FOSS file holds no sample")
	}
	t.Columns = constituents(header, values)
	return &decode.File{Tables: []*spectrum.Table{t}}, nil
}

func positions(header decode.Bytes) (x []float64) {
	for i := range int(header.U16(atSegments)) {
		start := decode.AsTyped(header.F32(atStarts + 4*i))
		step := decode.AsTyped(header.F32(atSteps + 4*i))
		x = append(x, spectrum.Even("", start, step, int(header.U16(atSegmentPoints+2*i))).X...)
	}
	return x
}

// constituents reads the reference values, of which zero stands for none.
func constituents(header decode.Bytes, values []decode.Bytes) (columns []spectrum.Column) {
	for k := range int(header.U16(atConstituents)) {
		numbers := make([]float64, len(values))
		for i, block := range values {
			numbers[i] = cmp.Or(decode.AsTyped(block.F32(4*k)), math.NaN())
		}
		name := cmp.Or(header[atNames+k*nameSize:][:nameSize].Text(), fmt.Sprint("constituent ", k+1))
		columns = append(columns, decode.NumberColumn(name, numbers))
	}
	return columns
}
