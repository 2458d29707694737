package plc

import (
	"math"
	"net/netip"
	"slices"

	"spectrad/internal/record"
	"spectrad/pipeline"
)

const (
	// productRegister is the holding register that chooses the product, and limitedValueRegister the one that says which
	// value a lot's limits are for.
	productRegister      = 22
	limitedValueRegister = 23
	// Recognise stands in place of a product's number, and leaves the choice to the recogniser.
	Recognise = math.MaxUint16

	// The input registers of the answer's values and of the lot's each form a block, with room for as many as a model may have.
	firstValueInput    = 200
	firstLotValueInput = 400
	perValue           = 4
)

// valueAnswer is one value in the form of registers.
type valueAnswer struct {
	value              *float64
	status, conformity uint16
}

// WithValues adds a result's values, in the order of the columns, and its product's number.
func (a Answer) WithValues(result record.Result, columns []string, product int) Answer {
	a.product = uint16(product)
	a.conformity = code(lotVerdicts, result.Conformity)
	for _, column := range columns {
		v := result.Values[column]
		a.values = append(a.values, valueAnswer{value: v.Value, status: code(statuses, v.Status), conformity: code(lotVerdicts, v.Conformity)})
	}
	return a
}

// floatWords gives NaN for no value.
func (p *Port) floatWords(value *float64) []uint16 {
	number := float32(math.NaN())
	if value != nil {
		number = float32(*value)
	}
	words := p.words(math.Float32bits(number))
	return words[:]
}

// valueInputs repeat the trigger's number, since they are read in a request of their own.
func (p *Port) valueInputs() []uint16 {
	a := p.answer
	inputs := []uint16{p.answered, a.status, a.product, a.conformity}
	for _, v := range padded(a.values) {
		inputs = append(inputs, p.floatWords(v.value)...)
		inputs = append(inputs, v.status, v.conformity)
	}
	return inputs
}

func padded[T any](list []T) []T {
	return append(slices.Clone(list), make([]T, pipeline.MaxOutputs-len(list))...)
}

// lotValueInputs has the lot's mean of each value. The lot is nil if there has been none.
func (p *Port) lotValueInputs(lot *record.Lot, columns []string) (inputs []uint16) {
	for _, column := range padded(columns) {
		var v record.LotValue
		if lot != nil {
			v = lot.Values[column]
		}
		var mean *float64
		if v.Mean != nil {
			mean = &v.Mean.Value
		}
		inputs = append(inputs, p.floatWords(mean)...)
		inputs = append(inputs, saturate(v.Count), code(lotVerdicts, v.Verdict))
	}
	return inputs
}

// exchangeLotValues is exchange for a read from firstLotValueInput on.
func (p *Port) exchangeLotValues(from netip.AddrPort, q query) ([]uint16, exception) {
	read := span{first: q.read.first - firstLotValueInput, count: q.read.count}
	if int(read.first)+int(read.count) > perValue*pipeline.MaxOutputs {
		return nil, illegalAddress
	}
	q.read = span{count: 1}
	if _, refused := p.writeAndRead(from, q, p.inputs); refused != 0 {
		return nil, refused
	}
	lot := p.instrument.Lot()
	var product string
	if lot != nil {
		product = lot.Product
	}
	return p.lotValueInputs(lot, p.instrument.Columns(product))[read.first:][:read.count], 0
}
