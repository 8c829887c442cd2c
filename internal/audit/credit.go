package audit

import (
	"slices"
	"strings"
)

// knownAgents tells coding agents from people by a part of "name <address>".
// A name alone will not do: people are called Claude, Devin and Jules too.
var knownAgents = []struct{ name, mark string }{
	{"Aider", "@aider.chat"},
	{"Aider", "(aider)"},
	{"Amp", "amp@ampcode.com"},
	{"Claude", "noreply@anthropic.com"},
	{"Claude", "claude[bot]"},
	{"Claude", "claude code"},
	{"Codex", "codex"},
	{"Copilot", "copilot"},
	{"Cursor", "cursoragent"},
	{"Cursor", "cursor[bot]"},
	{"Devin", "devin-ai-integration"},
	{"Gemini", "gemini-cli"},
	{"Gemini", "gemini-code-assist"},
	{"Jules", "google-labs-jules"},
	{"Kiro", "kiro-agent"},
	{"Kiro", "@kiro.dev"},
	{"OpenCode", "@opencode.ai"},
	{"OpenHands", "openhands"},
}

// agentTrailers name an agent whatever their value.
var agentTrailers = []string{"agent", "assisted-by", "generated-by", "generated-with", "made-with"}

func knownAgent(identity string) string {
	identity = strings.ToLower(identity)
	for _, agent := range knownAgents {
		if strings.Contains(identity, agent.mark) {
			return agent.name
		}
	}
	return ""
}

// agentsOf lists the agents that the commits name as author or in a trailer.
// It reads every line, since a squashed message has trailers in the middle.
func agentsOf(commits []commit) []string {
	agents := []string{}
	add := func(name string) {
		if name != "" && !slices.ContainsFunc(agents, func(other string) bool { return strings.EqualFold(name, other) }) {
			agents = append(agents, name)
		}
	}
	for _, c := range commits {
		add(knownAgent(c.author + " <" + c.email + ">"))
		_, body, _ := strings.Cut(c.message, "\n")
		for line := range strings.Lines(body) {
			add(agentOfLine(line))
		}
	}
	slices.Sort(agents)
	return agents
}

func agentOfLine(line string) string {
	if _, tool, found := strings.Cut(line, "Generated with ["); found {
		return knownAgent(tool)
	}
	key, value, _ := strings.Cut(line, ":")
	key = strings.ToLower(key)
	if key != "co-authored-by" && !slices.Contains(agentTrailers, key) {
		return ""
	}
	if known := knownAgent(value); known != "" || key == "co-authored-by" {
		return known
	}
	// What follows the name is an address, a model or a version.
	if end := strings.IndexAny(value, "<:("); end >= 0 {
		value = value[:end]
	}
	return strings.TrimSpace(value)
}

// mainAuthor is who wrote most of the commits, and not who merged them. In a
// tie it is the one who began.
func mainAuthor(newestFirst []commit) string {
	counts := map[string]int{}
	main := ""
	for _, c := range newestFirst {
		if counts[c.author]++; counts[c.author] >= counts[main] {
			main = c.author
		}
	}
	return main
}
