package opcua

// The nodes of OPC 10000-5 that clients look for, and the types that ours refer to.

import (
	"math"
	"time"

	"github.com/gopcua/opcua/id"
	"github.com/gopcua/opcua/ua"
)

const (
	serverNamespace  = 1
	stationNamespace = 2
	namespaceURI     = "urn:spectrad"
)

func (s *Server) uri() string { return namespaceURI + ":station:" + s.options.Station }

// standardNode is a row of a table, which comes after its parent's.
type standardNode struct {
	id     uint32
	name   string
	parent uint32
}

var folders = []standardNode{
	{id.RootFolder, "Root", 0},
	{id.ObjectsFolder, "Objects", id.RootFolder},
	{id.TypesFolder, "Types", id.RootFolder},
	{id.ViewsFolder, "Views", id.RootFolder},
	{id.ObjectTypesFolder, "ObjectTypes", id.TypesFolder},
	{id.VariableTypesFolder, "VariableTypes", id.TypesFolder},
	{id.DataTypesFolder, "DataTypes", id.TypesFolder},
	{id.ReferenceTypesFolder, "ReferenceTypes", id.TypesFolder},
}

var types = map[ua.NodeClass][]standardNode{
	ua.NodeClassReferenceType: {
		{id.References, "References", id.ReferenceTypesFolder},
		{id.NonHierarchicalReferences, "NonHierarchicalReferences", id.References},
		{id.HasTypeDefinition, "HasTypeDefinition", id.NonHierarchicalReferences},
		{id.HierarchicalReferences, "HierarchicalReferences", id.References},
		{id.Organizes, "Organizes", id.HierarchicalReferences},
		{id.HasChild, "HasChild", id.HierarchicalReferences},
		{id.HasSubtype, "HasSubtype", id.HasChild},
		{id.Aggregates, "Aggregates", id.HasChild},
		{id.HasComponent, "HasComponent", id.Aggregates},
		{id.HasProperty, "HasProperty", id.Aggregates},
	},
	ua.NodeClassObjectType: {
		{id.BaseObjectType, "BaseObjectType", id.ObjectTypesFolder},
		{id.FolderType, "FolderType", id.BaseObjectType},
		{id.ServerType, "ServerType", id.BaseObjectType},
	},
	ua.NodeClassVariableType: {
		{id.BaseVariableType, "BaseVariableType", id.VariableTypesFolder},
		{id.BaseDataVariableType, "BaseDataVariableType", id.BaseVariableType},
		{id.PropertyType, "PropertyType", id.BaseVariableType},
	},
	ua.NodeClassDataType: {
		{id.BaseDataType, "BaseDataType", id.DataTypesFolder},
		{id.String, "String", id.BaseDataType},
		{id.DateTime, "DateTime", id.BaseDataType},
		{id.Number, "Number", id.BaseDataType},
		{id.Double, "Double", id.Number},
		{id.UInteger, "UInteger", id.Number},
		{id.Byte, "Byte", id.UInteger},
		{id.UInt32, "UInt32", id.UInteger},
		{id.UInt64, "UInt64", id.UInteger},
		{id.Enumeration, "Enumeration", id.BaseDataType},
		{id.ServerState, "ServerState", id.Enumeration},
		{id.Structure, "Structure", id.BaseDataType},
		{id.ServerStatusDataType, "ServerStatusDataType", id.Structure},
	},
}

var abstractTypes = map[uint32]bool{
	id.References: true, id.NonHierarchicalReferences: true, id.HierarchicalReferences: true, id.HasChild: true, id.Aggregates: true,
	id.BaseVariableType: true, id.BaseDataType: true, id.Number: true, id.UInteger: true, id.Enumeration: true, id.Structure: true,
}

// space describes the station as it is now.
func (s *Server) space() *space {
	present := &space{now: time.Now(), nodes: map[string]*node{}}
	for _, row := range folders {
		present.addStandard(row, node{class: ua.NodeClassObject, typeID: id.FolderType, relation: id.Organizes})
	}
	for class, rows := range types {
		present.addStandard(rows[0], node{class: class, relation: id.Organizes})
		for _, row := range rows[1:] {
			present.addStandard(row, node{class: class, relation: id.HasSubtype})
		}
	}
	s.addServerObject(present)
	for _, in := range s.options.Instruments() {
		present.addInstrument(in)
	}
	return present
}

func (s *space) addStandard(row standardNode, n node) {
	n.id = standardID(row.id)
	n.name = &ua.QualifiedName{Name: row.name}
	s.add(s.standard(row.parent), &n)
}

func variableOf(dataType uint32, r reading) node {
	return node{class: ua.NodeClassVariable, typeID: id.BaseDataVariableType, relation: id.HasComponent, dataType: dataType, reading: r}
}

func propertyOf(dataType uint32, value any) node {
	return node{
		class: ua.NodeClassVariable, typeID: id.PropertyType, relation: id.HasProperty, dataType: dataType, reading: reading{value: value},
	}
}

var component = node{class: ua.NodeClassObject, typeID: id.BaseObjectType, relation: id.HasComponent}

func (s *Server) addServerObject(present *space) {
	const (
		status       = id.Server_ServerStatus
		capabilities = id.Server_ServerCapabilities
		limits       = id.Server_ServerCapabilities_OperationLimits
	)
	add := func(number uint32, name string, parent uint32, n node) {
		present.addStandard(standardNode{number, name, parent}, n)
	}
	summary := ua.NewExtensionObject(&ua.ServerStatusDataType{
		StartTime: s.started, CurrentTime: present.now, State: ua.ServerStateRunning, ShutdownReason: ua.NewLocalizedText(""),
		BuildInfo: &ua.BuildInfo{ProductURI: namespaceURI, ProductName: "spectrad", SoftwareVersion: s.options.Version},
	})
	namespaces := []string{"http://opcfoundation.org/UA/", serverNamespace: s.uri(), stationNamespace: namespaceURI}
	operations := propertyOf(id.UInt32, uint32(maxOperations))

	add(id.Server, "Server", id.ObjectsFolder, node{class: ua.NodeClassObject, typeID: id.ServerType, relation: id.Organizes})
	add(id.Server_ServerArray, "ServerArray", id.Server, propertyOf(id.String, []string{s.uri()}))
	add(id.Server_NamespaceArray, "NamespaceArray", id.Server, propertyOf(id.String, namespaces))
	add(id.Server_ServiceLevel, "ServiceLevel", id.Server, propertyOf(id.Byte, byte(math.MaxUint8)))
	add(status, "ServerStatus", id.Server, variableOf(id.ServerStatusDataType, reading{value: summary}))
	add(id.Server_ServerStatus_StartTime, "StartTime", status, variableOf(id.DateTime, reading{value: s.started}))
	add(id.Server_ServerStatus_CurrentTime, "CurrentTime", status, variableOf(id.DateTime, reading{value: present.now}))
	add(id.Server_ServerStatus_State, "State", status, variableOf(id.ServerState, reading{value: int32(ua.ServerStateRunning)}))
	add(capabilities, "ServerCapabilities", id.Server, component)
	add(limits, "OperationLimits", capabilities, component)
	add(id.Server_ServerCapabilities_OperationLimits_MaxNodesPerRead, "MaxNodesPerRead", limits, operations)
	add(id.Server_ServerCapabilities_OperationLimits_MaxNodesPerBrowse, "MaxNodesPerBrowse", limits, operations)
	add(id.Server_ServerCapabilities_OperationLimits_MaxMonitoredItemsPerCall, "MaxMonitoredItemsPerCall", limits, operations)
}
