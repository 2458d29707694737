package opcua

import (
	"reflect"
	"time"

	"github.com/gopcua/opcua/id"
	"github.com/gopcua/opcua/ua"
)

// space is all nodes at one moment, so that what one request reads is of one result.
type space struct {
	now   time.Time
	nodes map[string]*node
}

type node struct {
	id    *ua.NodeID
	name  *ua.QualifiedName
	class ua.NodeClass
	// typeID is the standard type of an object or a variable, and dataType that of a variable's value.
	typeID, dataType uint32
	// relation is the type of the reference from its parent.
	relation uint32
	parent   *node
	children []*node
	reading
}

// reading is a variable's value.
type reading struct {
	value   any
	quality ua.StatusCode
	// time is zero for what holds at present.
	time time.Time
}

func standardID(number uint32) *ua.NodeID { return ua.NewNumericNodeID(0, number) }

func (s *space) node(nodeID *ua.NodeID) *node { return s.nodes[nodeID.String()] }

func (s *space) standard(number uint32) *node { return s.node(standardID(number)) }

func (s *space) add(parent, n *node) *node {
	s.nodes[n.id.String()] = n
	n.parent = parent
	if parent != nil {
		parent.children = append(parent.children, n)
	}
	return n
}

// isBad reports whether a quality's severity is Bad, which allows no value.
func isBad(quality ua.StatusCode) bool { return quality&ua.StatusBad != 0 }

func (s *space) read(r *ua.ReadRequest) (ua.Response, error) {
	results, err := each(r.NodesToRead, s.attribute)
	return &ua.ReadResponse{Results: results}, err
}

// find returns the node, if it has the attribute.
func (s *space) find(target *ua.ReadValueID) (*node, ua.StatusCode) {
	n := s.node(target.NodeID)
	switch {
	case n == nil:
		return nil, ua.StatusBadNodeIDUnknown
	case target.IndexRange != "":
		return nil, ua.StatusBadIndexRangeNoData
	case target.AttributeID == ua.AttributeIDValue && n.class == ua.NodeClassVariable, n.describe(target.AttributeID) != nil:
		return n, ua.StatusOK
	}
	return nil, ua.StatusBadAttributeIDInvalid
}

func (s *space) attribute(target *ua.ReadValueID) *ua.DataValue {
	n, status := s.find(target)
	value := &ua.DataValue{Status: status, ServerTimestamp: s.now}
	defer value.UpdateMask()
	if status != ua.StatusOK {
		return value
	}
	if target.AttributeID != ua.AttributeIDValue {
		value.Value = ua.MustVariant(n.describe(target.AttributeID))
		return value
	}
	value.Status = n.quality
	value.SourceTimestamp = n.time
	if n.time.IsZero() {
		value.SourceTimestamp = s.now
	}
	if !isBad(n.quality) {
		value.Value = ua.MustVariant(n.value)
	}
	return value
}

// describe returns an attribute other than the value, or nil.
func (n *node) describe(attribute ua.AttributeID) any {
	switch attribute {
	case ua.AttributeIDNodeID:
		return n.id
	case ua.AttributeIDNodeClass:
		return int32(n.class)
	case ua.AttributeIDBrowseName:
		return n.name
	case ua.AttributeIDDisplayName:
		return ua.NewLocalizedText(n.name.Name)
	case ua.AttributeIDDescription:
		return ua.NewLocalizedText("")
	case ua.AttributeIDWriteMask, ua.AttributeIDUserWriteMask:
		return uint32(0)
	default:
		return n.describeByClass()[attribute]
	}
}

// The values of the attribute ValueRank.
const (
	scalarRank int32 = -1
	listRank   int32 = 1
)

func (n *node) describeByClass() map[ua.AttributeID]any {
	switch n.class {
	case ua.NodeClassObject:
		return map[ua.AttributeID]any{ua.AttributeIDEventNotifier: byte(0)}
	case ua.NodeClassVariable:
		rank := scalarRank
		if reflect.ValueOf(n.value).Kind() == reflect.Slice {
			rank = listRank
		}
		return map[ua.AttributeID]any{
			ua.AttributeIDDataType: standardID(n.dataType), ua.AttributeIDValueRank: rank, ua.AttributeIDArrayDimensions: []uint32(nil),
			ua.AttributeIDAccessLevel: byte(ua.AccessLevelTypeCurrentRead), ua.AttributeIDUserAccessLevel: byte(ua.AccessLevelTypeCurrentRead),
			ua.AttributeIDHistorizing: false, ua.AttributeIDMinimumSamplingInterval: milliseconds(minInterval),
		}
	case ua.NodeClassReferenceType:
		return map[ua.AttributeID]any{
			ua.AttributeIDIsAbstract: abstractTypes[n.id.IntID()], ua.AttributeIDSymmetric: n.id.IntID() == id.References,
		}
	default:
		return map[ua.AttributeID]any{ua.AttributeIDIsAbstract: abstractTypes[n.id.IntID()]}
	}
}
