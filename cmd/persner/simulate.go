package main

import (
	"errors"

	"persner/active"
)

type simulateCommand struct {
	Strategy      []string `required:"" enum:"${strategies}" placeholder:"S" help:"Any of ${enum}."`
	Start         float64  `default:"1" placeholder:"PERCENT" help:"The sentences that round 0 labels at random."`
	StepWords     int      `xor:"words" placeholder:"N" help:"The most words that a later round labels. The default step is 10% of the sentences."`
	StepPercent   float64  `xor:"words" placeholder:"PERCENT" help:"The same, as a percentage of the pool's words."`
	StepSentences int      `placeholder:"N" help:"The most sentences that a later round labels."`
	Rounds        *int     `placeholder:"N" help:"Rounds after round 0. The default is until the pool is empty."`
	StopAt        float64  `placeholder:"F1" help:"Stop once two rounds' models agree this well, such as 95."`
	Seeds         int      `default:"1" placeholder:"N" help:"Repeat with so many seeds, from --seed on."`
	Supervised    bool     `help:"Also train on all the labels, to compare with."`
	Dir           string   `placeholder:"FOLDER" help:"Keep each round here, so that the same command carries on."`
	Plot          string   `placeholder:"FILE" help:"Draw the learning curves, as .svg or .png."`
	JSON          bool     `help:"Print every round as JSON, not the table of means."`
	architectureFlags
	foldFlags
}

func (c *simulateCommand) protocol() active.Protocol {
	p := active.PaperProtocol()
	if c.StepWords != 0 || c.StepPercent != 0 || c.StepSentences != 0 {
		p = active.Protocol{Step: active.Budget{Sentences: c.StepSentences, Words: c.StepWords}, WordShare: c.StepPercent / 100}
	}
	if p.Start, p.StopAt = c.Start/100, c.StopAt; c.Rounds != nil {
		p.Rounds = *c.Rounds
	}
	return p
}

func (c *simulateCommand) Run(s *session) (err error) {
	if c.Seeds < 1 || c.Rounds != nil && *c.Rounds < 1 {
		return errors.New("--seeds and --rounds must be 1 or more")
	}
	if c.Plot != "" {
		if _, err := canvasFor(c.Plot); err != nil {
			return err
		}
		if err := checkOutput(c.Plot, c.Corpus, c.Test); err != nil {
			return err
		}
	}
	simulation := active.Simulation{Protocol: c.protocol(), Supervised: c.Supervised, Dir: c.Dir, Progress: s.progress}
	for _, name := range c.Strategy {
		strategy, err := active.Named(name)
		if err != nil {
			return err
		}
		simulation.Contenders = append(simulation.Contenders, active.Contender{Name: name, Strategy: strategy})
	}
	for i := range c.Seeds {
		simulation.Seeds = append(simulation.Seeds, c.Seed+uint64(i))
	}
	if simulation.Architecture, err = c.architecture(s); err != nil {
		return err
	}
	if simulation.Folds, err = c.folds(s, c.Seed); err != nil {
		return err
	}
	points, err := active.Simulate(s.ctx, simulation)
	if err != nil {
		return err
	}
	if c.JSON {
		err = s.printJSON(points)
	} else {
		err = active.WriteTable(s.out, active.Curves(points))
	}
	if err != nil || c.Plot == "" {
		return err
	}
	return drawCurves(c.Plot, active.Curves(points))
}
