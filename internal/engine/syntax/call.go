package syntax

import (
	"cmp"
	"slices"
	"strings"

	"github.com/org/checkpoint-action/internal/engine/words"
)

// call is a call, a construction, a macro invocation or a shell command.
type call struct {
	node      *node
	callee    string // all that stands before the arguments: "res.status(200).json"
	name      string // its last name: "json"
	root      string // its first name: "res"
	receiver  *node  // the child that holds the callee, or its first part
	arguments *node  // where the arguments begin
	args      []*node
}

func callOf(n *node) (c call, ok bool) {
	if n == nil || n.role != roleCall && n.role != roleNew {
		return c, false
	}
	return readCall(n), true
}

func readCall(n *node) call {
	c := call{node: n, callee: n.text, receiver: n.kid(0)}
	for _, kid := range n.kids {
		if kid.is(roleArguments) || kid.field == "argument" || kid.field == "arguments" || kid.field == "block" || kid.field == "initializer" {
			c.arguments = cmp.Or(c.arguments, kid)
			c.addArguments(kid)
		}
	}
	if c.arguments != nil {
		c.callee = n.text[:c.arguments.start-n.start]
	}
	if c.receiver.isKind("generic_function") {
		c.callee = c.receiver.kid(0).source()
	}
	// Kotlin reads f(a) { b } as a call of what f(a) returns.
	if inner, ok := callOf(c.receiver); ok && c.arguments.kid(0).isKind("annotated_lambda") {
		c.callee, c.receiver, c.args = inner.callee, inner.receiver, append(inner.args, c.args...)
	}
	c.callee = strings.TrimSpace(strings.TrimPrefix(c.callee, "new "))
	c.name, c.root = lastName(c.callee), firstName(c.callee)
	if strings.HasSuffix(c.callee, ")") {
		c.name = ""
	}
	return c
}

func (c *call) addArguments(n *node) {
	if !n.is(roleArguments) {
		c.args = append(c.args, n.unwrap())
		return
	}
	// Mostly the children serve as they are.
	if c.args == nil && !slices.ContainsFunc(n.kids, func(kid *node) bool { return kid.is(roleArguments, roleWrapping) }) {
		c.args = slices.Clip(n.kids)
		return
	}
	for _, kid := range n.kids {
		c.addArguments(kid)
	}
}

// isBare reports whether the callee is a single name.
func (c call) isBare() bool { return c.name != "" && strings.Trim(c.callee, "!#") == c.name }

// qualifier is the name before the last: "logger" in self.logger.info.
func (c call) qualifier() string {
	before := c.callee[:max(strings.LastIndex(c.callee, c.name), 0)]
	return lastName(strings.TrimSuffix(before, "->"))
}

// lambda is the last function among the arguments.
func (c call) lambda() *node {
	for _, arg := range slices.Backward(c.args) {
		if arg.is(roleLambda) {
			return arg
		}
	}
	return nil
}

// onResultOf is the call whose result c is called on: a() in a().b().
func (c call) onResultOf() (call, bool) { return callOf(c.subject()) }

// subject is the expression at the start of a chain of members: x in x.a.b().
func (c call) subject() *node {
	n := c.receiver.unwrap()
	for n.is(roleMember) {
		n = n.kid(0).unwrap()
	}
	return n
}

// targets lists the functions of the same file that c may call from inside the definition from.
func (c call) targets(f *File, from *Definition) []*Definition {
	var containers []string
	switch {
	case c.isBare() && from == nil:
		containers = []string{""}
	case c.isBare() && from.isMethod() && !f.lang.implicitSelf:
		containers = []string{from.Name, ""}
	case c.isBare():
		containers = []string{from.Name, from.Container, ""}
	case from != nil && c.root == c.qualifier() && from.isOwnName(c.root):
		containers = []string{from.Container}
	}
	for _, container := range containers {
		if found := f.members(container, c.name); found != nil {
			return slices.DeleteFunc(found, func(d *Definition) bool { return d.Kind != Function || d == from })
		}
	}
	return nil
}

// isOwnName reports whether, inside d, a name stands for d's own object or type.
func (d *Definition) isOwnName(name string) bool {
	return name != "" && (oneOf(name, "self this cls Self static") || name == d.receiverName() || name == d.Container)
}

// receiverName is what a Go method calls its receiver.
func (d *Definition) receiverName() string {
	return d.node.child("receiver").kid(0).child("name").source()
}

// printCalls write to the terminal, which is some functions' whole job.
const printCalls = "print println printf puts p pp pprint echo eprintln eprint dbg var_dump print_r debugPrint fprintf fputs " +
	"Print Println Printf Write WriteLine alert"

const logLevels = "log debug info warn warning error trace fatal critical exception notice verbose print println printf " +
	"debugf infof warnf errorf logf infow d i w e v writeline loginformation logdebug logwarning logerror logtrace"

// prints reports whether c writes to the terminal.
func (c call) prints() bool {
	if c.isBare() {
		return oneOf(c.name, printCalls) && !isCapitalised(c.name) && (c.name[0] != 'f' || words.Holds(c.node.text, "stderr", "stdout"))
	}
	return c.callee == "console.log" || oneOf(c.name, printCalls) && oneOf(c.qualifier(), "fmt out err Console click typer std window")
}

// logs reports whether c writes to a log.
func (c call) logs() bool {
	if c.isBare() {
		return oneOf(c.name, "NSLog error_log os_log syslog") || strings.HasSuffix(c.callee, "!") && oneOf(c.name, "trace debug info warn error")
	}
	return oneOf(strings.TrimSuffix(words.Fold(c.name), "context"), logLevels) && c.name != "Fatal" &&
		oneOf(words.Fold(c.qualifier()), "log logger logging console slog logrus tracing timber debug klog glog")
}

// waits reports whether c only lets time pass, as code that pretends to work often does.
func (c call) waits() bool {
	return oneOf(words.Fold(c.name), "sleep delay usleep") || c.name == "Promise" && len(c.node.text) < 100 && words.Holds(c.node.text, "setTimeout")
}

// replies reports whether c makes or sends the response of a web handler.
func (c call) replies() bool {
	if c.isBare() {
		return oneOf(c.name, "jsonify JSONResponse JsonResponse HttpResponse Response Json NoContent StatusCode")
	}
	return oneOf(c.root, "res resp response reply c ctx w http NextResponse Response ResponseEntity Results HttpResponse") &&
		oneOf(words.Fold(c.name), "json send status sendstatus end ok body build nocontent statuscode writeheader text code string error")
}

// passesOn reports whether c hands a request to the next middleware.
func (c call) passesOn() bool {
	return oneOf(c.name, "next call_next Next") && (c.isBare() || c.root == "c" || c.callee == "$next") && !computes(c.args) ||
		c.callee == "next.ServeHTTP"
}

func (c call) readsRequest() bool {
	return oneOf(c.root, "req request r c") && oneOf(words.Fold(c.name), "header param query json getjson formdata pathvalue get match")
}

// converts reports whether c only changes the form of a value.
func (c call) converts() bool {
	return oneOf(words.Fold(c.name), "len str repr string stringify tostring format sprintf dumps error inspect join")
}
