// Package postgres runs a PostgreSQL server for a test.
package postgres

import (
	"database/sql"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib" // registers the driver

	"spectrad/internal/e2e/testenv"
)

// startTimeout is generous, since tests share a loaded machine.
const startTimeout = 3 * time.Minute

// Server is a test's own PostgreSQL server, on loopback, with its default settings.
type Server struct {
	t        testing.TB
	programs string
	dir      string
	port     int
	// owner is set for a test that runs as root, which the server refuses to be.
	owner  *syscall.Credential
	server *exec.Cmd
	exited chan struct{}
}

// New returns once the server answers. It ends with the test.
func New(t testing.TB) *Server {
	t.Helper()
	// Debian keeps the server's programs off the path.
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if len(found) == 0 {
		found = []string{testenv.Program(t, "initdb")}
	}
	p := &Server{t: t, programs: filepath.Dir(found[len(found)-1])}
	var err error
	// Another user could not reach into the test's own folder.
	p.dir, err = os.MkdirTemp("", "spectrad-postgres")
	p.check(err)
	t.Cleanup(p.remove)
	if os.Geteuid() == 0 {
		p.handOver()
	}
	if said, err := p.command("initdb", "--no-sync", "-A", "trust", "-U", "hub", "-E", "UTF8", "--locale", "C").CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, said)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	p.check(err)
	p.port = listener.Addr().(*net.TCPAddr).Port
	p.check(listener.Close())
	p.Start()
	return p
}

func (p *Server) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *Server) handOver() {
	nobody, err := user.Lookup("nobody")
	p.check(err)
	uid, _ := strconv.Atoi(nobody.Uid)
	gid, _ := strconv.Atoi(nobody.Gid)
	p.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	p.check(os.Chown(p.dir, uid, gid))
}

func (p *Server) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(p.programs, program), append([]string{"-D", p.dir}, args...)...)
	cmd.Dir = p.dir
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: p.owner}
	return cmd
}

// URL is that of one of the server's databases. The one named postgres is there from the start.
func (p *Server) URL(database string) string {
	return fmt.Sprintf("postgres://hub@127.0.0.1:%d/%s?sslmode=disable", p.port, database)
}

func (p *Server) exec(statement string) error {
	db, err := sql.Open("pgx", p.URL("postgres"))
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.Exec(statement)
	return err
}

// Create makes a database as a copy of another, or empty from template1, and returns its URL.
func (p *Server) Create(database, template string) string {
	p.t.Helper()
	p.check(p.exec("CREATE DATABASE " + database + " TEMPLATE " + template))
	return p.URL(database)
}

// Start also starts a server that was killed, whose processes may take a moment to let go of its files.
func (p *Server) Start() {
	p.t.Helper()
	p.launch()
	for began := time.Now(); p.exec("SELECT 1") != nil; time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > startTimeout {
			p.t.Fatalf("PostgreSQL does not answer: %v", p.exec("SELECT 1"))
		}
		select {
		case <-p.exited:
			p.launch()
		default:
		}
	}
}

func (p *Server) launch() {
	server := p.command("postgres", "-h", "127.0.0.1", "-p", strconv.Itoa(p.port), "-k", "")
	p.check(server.Start())
	exited := make(chan struct{})
	go func() {
		_ = server.Wait()
		close(exited)
	}()
	p.server = server
	p.exited = exited
}

// Kill ends the server and its children without warning.
func (p *Server) Kill() {
	pid := p.server.Process.Pid
	// A stopped server neither starts a child nor reaps one, so the list stays true.
	_ = p.server.Process.Signal(syscall.SIGSTOP)
	children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%d/children", pid, pid))
	for child := range strings.FieldsSeq(string(children)) {
		if id, err := strconv.Atoi(child); err == nil {
			_ = syscall.Kill(id, syscall.SIGKILL)
		}
	}
	_ = p.server.Process.Kill()
	<-p.exited
}

// remove asks for an immediate shutdown, which gives back the server's shared memory.
func (p *Server) remove() {
	if p.server != nil {
		_ = p.server.Process.Signal(syscall.SIGQUIT)
		<-p.exited
	}
	_ = os.RemoveAll(p.dir)
}
