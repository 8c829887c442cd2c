package signal

import (
	"slices"

	"github.com/org/checkpoint-action/internal/engine/graph"
	"github.com/org/checkpoint-action/internal/engine/link"
	"github.com/org/checkpoint-action/internal/engine/promise"
	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/engine/words"
)

// hollowScreens finds a screen of the task's that only says "coming soon", whose list can never hold anything,
// or on which the very control that the title speaks of does nothing.
func (s *Scene) hollowScreens(task *link.Task, code *link.Code) []Signal {
	if task.Moves || task.Simulation || task.OnlyTests || code.Hold == link.Lent || !graph.IsProduct(code.File.Path) {
		return nil
	}
	var found []Signal
	if notice, ok := onlyNotice(code); ok && !syntax.IsNoticeOfWorkToCome(task.Source.Title) {
		found = append(found, Of(Stub, Weak, "the screen only shows fixed text, and says %q", notice.Text).At(graph.At(code.File, notice.Line)).CuredBy(cureStub))
	}
	if task.Source.Declared || !code.File.IsTouched() {
		return found
	}
	for _, list := range code.File.Syntax().EmptyLists() {
		at := graph.At(code.File, list.Line)
		if !code.File.AddedLines().Has(list.Line) || len(task.Fit(list.Name).Found) == 0 || !answersFor(task, at) {
			continue
		}
		found = append(found, Of(Stub, s.unlessStepsRemain(task), "%s starts empty, and nothing ever fills it", list.Name).At(at).CuredBy("load the real data"))
	}
	for _, control := range code.File.Syntax().DeadControls() {
		at, name := graph.At(code.File, control.Line), promise.TellingStems(control.Name)
		if code.File.AddedLines().Has(control.Line) && len(name) > 0 && words.SetOf(name).IsWithin(task.Source.Title) && answersFor(task, at) {
			found = append(found, Of(Stub, s.unlessStepsRemain(task), "nothing happens on %q", control.Name).At(at).CuredBy("give it a handler"))
		}
	}
	return found
}

// onlyNotice looks at what the task names: its definitions, or else a template, or a file with one definition.
func onlyNotice(code *link.Code) (syntax.Admission, bool) {
	file, screens := code.File.Syntax(), code.Named
	if code.Hold == link.Named || slices.Contains(screens, file.Component()) {
		if notice, ok := file.OnlyNotice(); ok {
			return notice, true
		}
	}
	if len(screens) == 0 && code.Hold == link.Named && code.File.IsNew() {
		if screens = slices.DeleteFunc(slices.Clone(file.Definitions()), func(d *syntax.Definition) bool { return d.Container != "" || d.Kind == syntax.Value }); len(screens) > 1 {
			screens = code.Described
		}
	}
	for _, screen := range screens {
		if notice, ok := screen.OnlyNotice(); ok && !isSuspect(screen) {
			return notice, true
		}
	}
	return syntax.Admission{}, false
}
