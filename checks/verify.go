package checks

import (
	"cmp"
	"context"
	"slices"

	"github.com/org/checkpoint-action/internal/config"
	"github.com/org/checkpoint-action/internal/engine/decide"
	"github.com/org/checkpoint-action/internal/engine/graph"
	"github.com/org/checkpoint-action/internal/engine/link"
	"github.com/org/checkpoint-action/internal/engine/promise"
	"github.com/org/checkpoint-action/internal/engine/signal"
	"github.com/org/checkpoint-action/internal/engine/source/tasklist"
	"github.com/org/checkpoint-action/internal/proof/testindex"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/git"
)

// Verify judges the tasks that a change ticks. An error means that it could not
// do its job; whatever it has against the change is in the Result.
func Verify(ctx context.Context, request Request) (Result, error) {
	return judge(ctx, request, func(j *judgement) Result { return j.result })
}

// judge takes a change through every stage, and has answer read the outcome while the repository is open.
func judge[T any](ctx context.Context, request Request, answer func(*judgement) T) (none T, err error) {
	if err := request.validate(); err != nil {
		return none, err
	}
	go promise.LoadVocabulary() // while git starts
	repo, err := git.Open(ctx, request.Dir)
	if err != nil {
		return none, err
	}
	defer repo.Close()

	j := &judgement{request: request, result: newResult(request)}
	if err := j.openChange(ctx, repo); err != nil {
		return none, err
	}
	for _, step := range []func(context.Context) error{j.loadPolicy, j.selectTasks, j.link, j.execute, j.detect} {
		if err := cmp.Or(step(ctx), j.change.Err()); err != nil {
			return none, err
		}
	}
	j.settle()
	outcome := answer(j)
	if err := cmp.Or(j.change.Err(), j.change.ParseErr()); err != nil {
		return none, err
	}
	return outcome, nil
}

// judgement is one verification under way. Each step fills in what the next needs.
type judgement struct {
	request Request
	result  Result

	base   git.Commit
	change *change.Change
	config config.Config
	policy policyState
	lists  taskLists
	// subjects holds the tasks to judge, each followed by its old terms, if any.
	subjects []*subject
	// named holds the tasks that the request names.
	named []*tasklist.Task
	// bystanders are linked beside the subjects, and not judged.
	bystanders []*link.Task
	graph      *graph.Graph
	scene      *signal.Scene
	// scenes holds each task's own, with only the tasks that it shares work with.
	scenes    map[*link.Task]*signal.Scene
	execution execution
	// facts holds what concerns the change as a whole.
	facts []signal.Signal
}

// subject is one task under judgement.
type subject struct {
	*link.Task
	agent string

	// oldTerms is the same task as the merge base had it, where the change lowers
	// them in the way that lowering says. It is judged too, and not reported.
	oldTerms   *subject
	lowering   decide.Lowering
	isOldTerms bool

	// demandsTests is set where its tests must be seen to pass. Those of any other task are only tried.
	demandsTests bool
	inferred     testindex.Inferred

	signals []signal.Signal
	// evidence is what runs have shown.
	evidence []Evidence
	decision decide.Decision
}

// isSkipped reports whether the task claims no work.
func (s *subject) isSkipped() bool {
	return s.Source.Declared && s.Source.Level == tasklist.LevelNone || s.Dropped
}

func (j *judgement) ticksAnything() bool {
	return slices.ContainsFunc(j.subjects, func(s *subject) bool { return !s.Old })
}

func newResult(request Request) Result {
	return Result{
		Schema: Schema, Claim: request.Claim, Agent: request.Agent, Isolation: IsolationUnused,
		Tasks: []Task{}, Findings: []Finding{}, Runs: []Run{}, ProtectedTouched: []string{},
	}
}

func (j *judgement) link(ctx context.Context) error {
	var tasks []*link.Task
	for _, s := range j.subjects {
		if !s.isSkipped() {
			tasks = append(tasks, s.Task)
		}
	}
	j.graph = link.All(ctx, j.change, slices.Concat(tasks, j.bystanders))
	_, allMustBeUsed := j.config.Rules[string(signal.Unused)]
	j.setScenes(tasks, signal.Settings{
		Markers: j.config.StubMarkers, AllMustBeUsed: allMustBeUsed && j.isOn(signal.Unused), IsSectionDone: j.lists.isSectionDone,
	})
	return nil
}

func (j *judgement) setScenes(tasks []*link.Task, settings signal.Settings) {
	j.scene, j.scenes = signal.NewScene(j.graph, tasks, settings), map[*link.Task]*signal.Scene{}
	for _, circle := range link.Circles(tasks) {
		scene := j.scene
		if len(circle) < len(tasks) {
			scene = signal.NewScene(j.graph, circle, settings)
		}
		for _, task := range circle {
			j.scenes[task] = scene
		}
	}
}

// detect gathers the facts about each task and about the change.
func (j *judgement) detect(context.Context) error {
	on := slices.DeleteFunc(rules(), func(r rule) bool { return !j.isOn(r.id) })
	// The change comes first, since its rules may take as long as all the tasks'.
	j.graph.Each(1+len(j.subjects), func(i int) {
		if i == 0 {
			j.facts = j.factsOfChange(on)
		} else if s := j.subjects[i-1]; !s.isSkipped() {
			s.signals = append(j.scenes[s.Task].Detect(s.Task), j.factsOfTask(on, s)...)
		}
	})
	if lacking := j.change.Lacking(); len(lacking) > 0 {
		j.facts = append(j.facts, signal.Of(signal.Unreadable, signal.Unsettled,
			"this clone lacks %s, which could bear on a verdict; fetch it again without a filter", signal.ListOf(lacking)))
	}
	return nil
}

func (j *judgement) factsOfChange(rules []rule) []signal.Signal {
	var facts []signal.Signal
	for _, r := range rules {
		if r.onChange != nil {
			facts = append(facts, r.stamp(r.onChange(j))...)
		}
	}
	return facts
}

func (j *judgement) factsOfTask(rules []rule, s *subject) []signal.Signal {
	var facts []signal.Signal
	for _, r := range rules {
		if r.onTask != nil {
			facts = append(facts, r.stamp(r.onTask(j, s))...)
		}
	}
	return facts
}
