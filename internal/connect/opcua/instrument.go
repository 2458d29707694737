package opcua

import (
	"slices"
	"strings"

	"github.com/gopcua/opcua/id"
	"github.com/gopcua/opcua/ua"

	"spectrad/internal/api"
	"spectrad/internal/record"
)

// Instrument is what is shown of one.
type Instrument struct {
	Status    api.Instrument
	Connected bool
	// Columns are the values of all its products. Each has a node from the start, for clients to subscribe to.
	Columns []string
	// Result is the latest since the station started, and Lot the open one. Either may be nil.
	Result *record.Result
	Lot    *record.Lot
}

// qualities are those of a label or value, by its status. Bad ones carry no value, which no client can then mistake for an answer.
var qualities = map[record.Status]ua.StatusCode{
	record.OK:        ua.StatusOK,
	record.Ambiguous: ua.StatusBadNoData,
	record.Unknown:   ua.StatusBadOutOfRange,
	record.BadScan:   ua.StatusBadSensorFailure,
}

// resultQuality is that of what describes the latest result.
func (in Instrument) resultQuality() ua.StatusCode {
	switch {
	case in.Result == nil:
		return ua.StatusBadWaitingForInitialData
	case !in.Connected:
		return ua.StatusUncertainNoCommunicationLastUsableValue
	case in.Status.State == api.Fault:
		// A later sample may have gone unmeasured.
		return ua.StatusUncertainLastUsableValue
	case slices.ContainsFunc(in.Status.StaleWhites, func(white record.StaleWhite) bool { return white.Affects(*in.Result) }):
		return ua.StatusUncertainSensorNotAccurate
	}
	return ua.StatusOK
}

// answerQuality is that of a label or value with a status of its own, which the result may lack.
func (in Instrument) answerQuality(status record.Status, given bool) ua.StatusCode {
	quality, known := qualities[status]
	switch {
	case in.Result == nil:
		return ua.StatusBadWaitingForInitialData
	case !in.Connected:
		return ua.StatusBadNoCommunication
	case isBad(quality):
		return quality
	case !known || !given:
		return ua.StatusBadNoData
	case in.Result.Status != record.OK:
		return ua.StatusUncertainSubNormal
	}
	return in.resultQuality()
}

// branch is a place for nodes, with the quality and time that its variables get.
type branch struct {
	space  *space
	parent *node
	reading
}

// child gives a node the names of its path as its id, with dots between them. A dot within a name is doubled.
func (b branch) child(name string, n node) *node {
	path := strings.ReplaceAll(name, ".", "..")
	if b.parent.id.Namespace() == stationNamespace {
		path = b.parent.id.StringID() + "." + path
	}
	n.id = ua.NewStringNodeID(stationNamespace, path)
	n.name = &ua.QualifiedName{NamespaceIndex: stationNamespace, Name: name}
	return b.space.add(b.parent, &n)
}

func (b branch) object(name string) branch {
	b.parent = b.child(name, component)
	return b
}

func (b branch) with(quality ua.StatusCode) branch {
	b.quality = quality
	return b
}

func (b branch) variable(name string, dataType uint32, value any) {
	b.value = value
	b.child(name, variableOf(dataType, b.reading))
}

func (b branch) text(name, text string) { b.variable(name, id.String, text) }

func (s *space) addInstrument(in Instrument) {
	root := branch{space: s, parent: s.standard(id.ObjectsFolder)}.object(in.Status.Name)
	root.parent.relation = id.Organizes
	root.text("State", string(in.Status.State))
	root.text("Problem", in.Status.Problem)
	root.text("Product", in.Status.Product)
	in.addResult(root.object("Result"))
	in.addLot(root.object("Lot"))
}

func (in Instrument) addResult(b branch) {
	var result record.Result
	if in.Result != nil {
		result = *in.Result
	}
	b.time = result.Time
	b.quality = in.resultQuality()
	b.variable("Seq", id.UInt64, result.Seq)
	b.text("Sample", result.Sample)
	b.text("Product", result.Product)
	b.text("Status", string(result.Status))
	b.text("Code", string(result.Code))
	b.text("Reason", result.Reason)
	b.with(in.answerQuality(result.Status, result.Label != "")).text("Label", result.Label)
	b.with(in.answerQuality(result.Status, result.Verdict != "")).text("Verdict", string(result.Verdict))
	b.with(in.answerQuality(result.Status, result.Conformity != "")).text("Conformity", string(result.Conformity))
	values := b.object("Values")
	for _, column := range in.Columns {
		in.addValue(values.object(column), result.Values[column])
	}
}

func (in Instrument) addValue(b branch, answer record.ValueAnswer) {
	var value float64
	if answer.Value != nil {
		value = *answer.Value
	}
	b.with(in.answerQuality(answer.Status, answer.Value != nil)).variable("Value", id.Double, value)
	b.with(in.answerQuality(answer.Status, answer.Conformity != "")).text("Conformity", string(answer.Conformity))
	b.text("Status", string(answer.Status))
	b.text("Unit", answer.Unit)
}

func (in Instrument) addLot(b branch) {
	var lot record.Lot
	if in.Lot != nil {
		lot = *in.Lot
	} else {
		b.quality = ua.StatusBadNoData
	}
	b.with(ua.StatusOK).text("Name", in.Status.Lot)
	b.variable("Count", id.UInt64, uint64(lot.Count))
	b.text("Verdict", string(lot.Verdict))
	means := b.object("Means")
	for _, column := range in.Columns {
		mean := lot.Values[column].Mean
		if mean == nil {
			means.with(ua.StatusBadNoData).variable(column, id.Double, 0.0)
			continue
		}
		means.variable(column, id.Double, mean.Value)
	}
}
