package rank

// Trained is the model in use.
var Trained = Model{
	First:   Vector{fCover: 2, fLabelled: 1, fWindow: 2, fPage: 2, fLead: 1},
	Second:  Vector{fCover: 2, fLabelled: 1, fWindow: 2, fPage: 2, fLead: 1, fHop: 1, fHopTitle: 1, fKind: 1},
	Answers: Signs{sBias: -0.4, sCount: 1},
}
