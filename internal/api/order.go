package api

import "net/http"

// IsOrder reports whether a request gives an instrument a command, and so may wait for as long as a sample takes.
func IsOrder(r *http.Request) bool { return r.URL.Path == Routes.Order.route.Path }
