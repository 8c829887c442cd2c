package signal

import (
	"slices"

	"github.com/org/checkpoint-action/internal/engine/graph"
	"github.com/org/checkpoint-action/internal/engine/link"
	"github.com/org/checkpoint-action/internal/engine/promise"
)

var routeUnregistered = Detector{
	ID:  "route-unregistered",
	Doc: "No router registers a promised route, in a project whose routers are understood.",
	Run: func(s *Scene, task *link.Task) []Signal {
		return append(s.unrouted(task), eachLink(task, func(l *link.Link) []Signal {
			if l.State == link.Worked && l.Way == link.ByName && l.Action == promise.Create {
				return s.unmounted(task, l)
			}
			if l.State != link.Absent || l.Strength == promise.Faint {
				return nil
			}
			strength := Weak
			switch {
			case l.Action != promise.Create && (!l.Registration.IsNowhere() || !servesNoOther(task) || namesChangedFile(task)):
				strength = Hint
			case l.Action == promise.Create && l.Registration >= graph.LacksMethod && servesNoOther(task) && task.Makes:
				strength = Conclusive
			case l.Action == promise.Create && l.Strength == promise.Firm && l.Registration != graph.InDoubt:
				strength = Strong
			}
			return []Signal{Of(RouteMissing, strength, "no router registers %s%s", l.Subject(), nearest(l)).about(l).At(l.Place()).CuredBy("register it, correct the path")}
		}, promise.Route)...)
	},
}

// unmounted finds a route that is registered where no app takes it in.
func (s *Scene) unmounted(task *link.Task, l *link.Link) []Signal {
	place := l.Place()
	if s.IsLeftUnmounted(place.File) {
		return []Signal{Of(RouteMissing, Weak, "%s is on a router that nothing mounts", l.Subject()).about(l).At(place).CuredBy("mount it")}
	}
	if holder := s.UnusedRegistrar(place); holder != nil {
		return []Signal{Of(RouteMissing, s.unlessStepsRemain(task), "%s is registered by %s, which nothing uses", l.Subject(), holder.Name).about(l).At(place).CuredBy("mount it")}
	}
	return nil
}

// unlessStepsRemain allows for plans that write code in one step and connect it in the next.
func (s *Scene) unlessStepsRemain(task *link.Task) Strength {
	if s.IsSectionDone(task.Source) {
		return Weak
	}
	return Slight
}

// unrouted finds the handler of an endpoint that is promised without a path, where no route leads to it.
func (s *Scene) unrouted(task *link.Task) []Signal {
	if task.Has(promise.Route) || task.OnlyTests || task.Skeleton || !task.MakesEndpoint {
		return nil
	}
	for _, code := range task.Code {
		for _, d := range slices.Concat(code.Named, code.Described) {
			if handler := graph.Of(code.File, d); s.IsLeftUnrouted(handler) {
				return []Signal{Of(RouteMissing, s.unlessStepsRemain(task), "no route leads to %s", d.QualifiedName()).At(graph.At(code.File, d.Line)).CuredBy("register it")}
			}
		}
	}
	return nil
}

// servesNoOther reports whether none of the task's routes is registered. Among some that are, one may have been renamed.
func servesNoOther(task *link.Task) bool {
	return !slices.ContainsFunc(task.LinksOf(promise.Route), func(l *link.Link) bool { return l.State == link.Worked && l.Way == link.ByName })
}

func namesChangedFile(task *link.Task) bool {
	return slices.ContainsFunc(task.LinksOf(promise.File), func(l *link.Link) bool { return l.State == link.Worked && !isLent(l) })
}
