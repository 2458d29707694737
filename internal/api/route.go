package api

import (
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// PathPrefix begins the path of every call.
const PathPrefix = "/api/"

// defaultLimit is the most bytes in a request's body, unless its row says otherwise.
const defaultLimit = 4 << 20

// Kind is how a request or a reply is carried. For a body it is the media type.
type Kind string

// The kinds.
const (
	KindNone  Kind = ""
	KindQuery Kind = "query"
	KindJSON  Kind = "application/json"
	KindLines Kind = "application/x-ndjson"
	KindPage  Kind = "text/html"
	KindFile  Kind = "application/octet-stream"
)

// None is the request of a call that needs none, and the reply of one that has nothing to say.
type None struct{}

// Upload is a request whose body is a file.
type Upload []byte

// Route is what a row of the Table says.
type Route struct {
	Name    string
	Method  string
	Path    string
	Role    Role
	Summary string
	// ByConsole is set if the console answers the call, and not the station.
	ByConsole bool
	// Timeout is zero if the client waits for as long as the call takes.
	Timeout time.Duration

	Request     reflect.Type
	RequestKind Kind
	// Limit is the most bytes in the request's body.
	Limit int64
	// Reply is the type of the reply or of each of its lines. It is nil for a page or a file.
	Reply     reflect.Type
	ReplyKind Kind
}

// JSON is a call whose reply is one JSON value.
type JSON[Request, Reply any] struct{ route Route }

// Lines is a call whose reply has one JSON value a line.
type Lines[Request, Item any] struct{ route Route }

// Page is a call whose reply is a page of HTML.
type Page[Request any] struct{ route Route }

// File is a call whose reply is a file to save.
type File[Request any] struct{ route Route }

// row is a field of the Table.
type row interface {
	// typed notes the row's types in its route, and returns that for the rest to be filled in.
	typed() *Route
}

func (r *JSON[Request, Reply]) typed() *Route {
	r.route = Route{Request: reflect.TypeFor[Request](), Reply: reflect.TypeFor[Reply](), ReplyKind: KindJSON}
	return &r.route
}

func (r *Lines[Request, Item]) typed() *Route {
	r.route = Route{Request: reflect.TypeFor[Request](), Reply: reflect.TypeFor[Item](), ReplyKind: KindLines}
	return &r.route
}

func (r *Page[Request]) typed() *Route {
	r.route = Route{Request: reflect.TypeFor[Request](), ReplyKind: KindPage}
	return &r.route
}

func (r *File[Request]) typed() *Route {
	r.route = Route{Request: reflect.TypeFor[Request](), ReplyKind: KindFile}
	return &r.route
}

// AllRoutes lists the rows of the Table, in its order.
func AllRoutes() []Route { return slices.Clone(allRoutes) }

// ReadTable is for the table of another server than a station, which is written as Table is.
func ReadTable[T any]() (T, []Route) { return readTable[T]() }

// readTable fills in each row of a table from its tags. It panics on a wrong row, so any test finds one.
func readTable[T any]() (T, []Route) {
	var table T
	var routes []Route
	for field, value := range reflect.ValueOf(&table).Elem().Fields() {
		route := value.Addr().Interface().(row).typed()
		route.Name = field.Name
		if err := route.readTags(field.Tag); err != nil {
			panic(fmt.Sprintf("the route %s: %v", field.Name, err))
		}
		routes = append(routes, *route)
	}
	return table, routes
}

func (r *Route) readTags(tags reflect.StructTag) error {
	r.Method, r.Path, _ = strings.Cut(tags.Get("route"), " ")
	r.Role = Role(tags.Get("role"))
	r.Summary = tags.Get("doc")
	r.ByConsole = tags.Get("server") == "console"
	switch {
	case r.Method != http.MethodGet && r.Method != http.MethodPost:
		return errors.New("the method must be GET or POST")
	case !strings.HasPrefix(r.Path, PathPrefix):
		return fmt.Errorf("the path must begin with %s", PathPrefix)
	case !slices.Contains([]Role{Anybody, Operator, Administrator}, r.Role):
		return errors.New("the role must be anybody, operator or administrator")
	case r.Summary == "":
		return errors.New("there is no doc")
	}
	if text, given := tags.Lookup("timeout"); given {
		timeout, err := time.ParseDuration(text)
		if err != nil {
			return err
		}
		r.Timeout = timeout
	}
	r.Limit = defaultLimit
	if text, given := tags.Lookup("limit"); given {
		limit, err := humanize.ParseBytes(text)
		if err != nil {
			return err
		}
		r.Limit = int64(limit)
	}
	r.RequestKind = requestKind(r.Method, r.Request)
	if r.RequestKind == KindQuery {
		return checkQueryType(r.Request)
	}
	return nil
}

func requestKind(method string, request reflect.Type) Kind {
	switch {
	case request == reflect.TypeFor[None]():
		return KindNone
	case method == http.MethodGet:
		return KindQuery
	case request == reflect.TypeFor[Upload]():
		return KindFile
	}
	return KindJSON
}

// pattern is the route's for an http.ServeMux.
func (r Route) pattern() string { return r.Method + " " + r.Path }
