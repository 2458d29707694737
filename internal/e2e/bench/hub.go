package main

func hub(r *runner) (rows []row) {
	f := r.benchmark(e2ePackage, "Hub", 1, 1)
	for _, database := range []struct{ name, prefix string }{{"SQLite", "Hub/sqlite "}, {"PostgreSQL", "Hub/postgres "}} {
		seconds := func(figure string) float64 { return f.seconds(database.prefix + figure) }
		slower := "bare subscriber"
		limit := seconds("subscriber-ns")
		if insert := seconds("insert-ns"); insert > limit {
			slower = "bare bulk insert"
			limit = insert
		}
		rows = append(rows,
			race(database.name+": 200,000 results", seconds("ingest-ns"), slower, limit, 0.7),
			row{what: database.name + ": as many into the large archive", ours: duration(seconds("large-ingest-ns"))},
			under(database.name+": the fleet's page", seconds("fleet-ns"), 1, duration),
			under(database.name+": a search by sample", seconds("search-ns"), 1, duration),
			under(database.name+": one step of a search by words", seconds("words-ns"), 1, duration),
			under(database.name+": a sample by `hub results`, whole process", seconds("command-ns"), 1, duration),
			under(database.name+": the hub's peak resident memory", f.get(database.prefix+"MB"), 200, megabytes))
	}
	return rows
}
