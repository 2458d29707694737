package opcua

import (
	"math"
	"slices"

	"github.com/gopcua/opcua/id"
	"github.com/gopcua/opcua/ua"
)

// maxPathLength is deeper than any node lies.
const maxPathLength = 16

type reference struct {
	relation uint32
	forward  bool
	target   *node
}

// references lists those of a node that are of a type. The null id stands for any.
func (s *space) references(n *node, wanted *ua.NodeID, subtypes bool) (found []reference) {
	for _, child := range n.children {
		found = append(found, reference{child.relation, true, child})
	}
	if n.typeID != 0 {
		found = append(found, reference{id.HasTypeDefinition, true, s.standard(n.typeID)})
	}
	if n.parent != nil {
		found = append(found, reference{n.relation, false, n.parent})
	}
	if wanted.Equal(standardID(0)) {
		return found
	}
	kind := s.node(wanted)
	return slices.DeleteFunc(found, func(r reference) bool {
		relation := s.standard(r.relation)
		for subtypes && relation != kind && relation.relation == id.HasSubtype {
			relation = relation.parent
		}
		return relation != kind
	})
}

// page is a part of a node's references. Encoded, it is a continuation point, so the server keeps none.
type page struct {
	Asked       *ua.BrowseDescription
	First, Most uint32
}

func (s *space) browse(r *ua.BrowseRequest) (ua.Response, error) {
	results, err := each(r.NodesToBrowse, func(asked *ua.BrowseDescription) *ua.BrowseResult {
		return s.browsePage(page{Asked: asked, Most: r.RequestedMaxReferencesPerNode})
	})
	return &ua.BrowseResponse{Results: results}, err
}

func (s *space) browseNext(r *ua.BrowseNextRequest) (ua.Response, error) {
	results, err := each(r.ContinuationPoints, func(point []byte) *ua.BrowseResult {
		var next page
		if _, err := ua.Decode(point, &next); err != nil {
			return &ua.BrowseResult{StatusCode: ua.StatusBadContinuationPointInvalid}
		}
		if r.ReleaseContinuationPoints {
			return new(ua.BrowseResult)
		}
		return s.browsePage(next)
	})
	return &ua.BrowseNextResponse{Results: results}, err
}

func (s *space) browsePage(p page) *ua.BrowseResult {
	n := s.node(p.Asked.NodeID)
	if n == nil {
		return &ua.BrowseResult{StatusCode: ua.StatusBadNodeIDUnknown}
	}
	found := slices.DeleteFunc(s.references(n, p.Asked.ReferenceTypeID, p.Asked.IncludeSubtypes), func(r reference) bool {
		otherWay := p.Asked.BrowseDirection != ua.BrowseDirectionBoth && r.forward != (p.Asked.BrowseDirection == ua.BrowseDirectionForward)
		otherClass := p.Asked.NodeClassMask != 0 && p.Asked.NodeClassMask&uint32(r.target.class) == 0
		return otherWay || otherClass
	})
	found = found[min(p.First, uint32(len(found))):]
	result := new(ua.BrowseResult)
	if p.Most > 0 && uint32(len(found)) > p.Most {
		found = found[:p.Most]
		p.First += p.Most
		result.ContinuationPoint, _ = ua.Encode(&p) // What was decoded can be encoded.
	}
	for _, r := range found {
		result.References = append(result.References, &ua.ReferenceDescription{
			ReferenceTypeID: standardID(r.relation), IsForward: r.forward, NodeID: &ua.ExpandedNodeID{NodeID: r.target.id},
			BrowseName: r.target.name, DisplayName: ua.NewLocalizedText(r.target.name.Name), NodeClass: r.target.class,
			TypeDefinition: &ua.ExpandedNodeID{NodeID: standardID(r.target.typeID)},
		})
	}
	return result
}

func (s *space) translate(r *ua.TranslateBrowsePathsToNodeIDsRequest) (ua.Response, error) {
	results, err := each(r.BrowsePaths, s.follow)
	return &ua.TranslateBrowsePathsToNodeIDsResponse{Results: results}, err
}

func (s *space) follow(path *ua.BrowsePath) *ua.BrowsePathResult {
	n := s.node(path.StartingNode)
	steps := path.RelativePath.Elements
	switch {
	case n == nil:
		return &ua.BrowsePathResult{StatusCode: ua.StatusBadNodeIDUnknown}
	case len(steps) == 0:
		return &ua.BrowsePathResult{StatusCode: ua.StatusBadNothingToDo}
	case len(steps) > maxPathLength:
		return &ua.BrowsePathResult{StatusCode: ua.StatusBadQueryTooComplex}
	}
	for _, step := range steps {
		ways := s.references(n, step.ReferenceTypeID, step.IncludeSubtypes)
		i := slices.IndexFunc(ways, func(r reference) bool { return r.forward != step.IsInverse && *r.target.name == *step.TargetName })
		if i < 0 {
			return &ua.BrowsePathResult{StatusCode: ua.StatusBadNoMatch}
		}
		n = ways[i].target
	}
	target := &ua.BrowsePathTarget{TargetID: &ua.ExpandedNodeID{NodeID: n.id}, RemainingPathIndex: math.MaxUint32}
	return &ua.BrowsePathResult{Targets: []*ua.BrowsePathTarget{target}}
}
