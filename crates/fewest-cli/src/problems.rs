//! The table of online judges' problems.

/// What one case of the input is.
#[derive(Clone, Copy)]
pub(crate) enum Case {
    /// Two capacities and an amount, wanted in either jug. A statement that also asks for the second
    /// jug is answered with that where it is large enough, and marked by either.
    Jugs { in_second: bool },
    /// A square board with this side.
    Tiles { side: usize },
    /// A number of discs, to go from the first of three pegs to the last.
    Tower,
    /// A number of discs, then three start pegs and three goal pegs, each as a count and its discs.
    TowerPair,
}

/// How a move is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// As `fewest` writes it.
    Own,
    /// `L`
    Capital,
    /// `pour A B`
    Lettered,
    /// `A → C`
    Arrow,
    /// `1 3`
    Numbered,
    /// `move 1 from A to C`
    Sentence,
}

/// How an answer is arranged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// All moves in one word.
    Word,
    /// A line for each move.
    Lines,
    LengthThenLines,
    LinesThenLength,
    LinesThenSuccess,
    LengthOnly,
}

/// Which legal solutions count as right.
#[derive(Clone, Copy)]
pub(crate) enum Accepts {
    Shortest,
    AtMost(u64),
    Any,
}

pub(crate) struct Problem {
    names: &'static [&'static str],
    /// The input begins with the number of cases. Otherwise cases run to its end.
    pub(crate) is_counted: bool,
    pub(crate) case: Case,
    pub(crate) form: Form,
    pub(crate) spelling: Spelling,
    pub(crate) impossible: &'static str,
    pub(crate) accepts: Accepts,
}

const USUAL: Problem = Problem {
    names: &[],
    is_counted: false,
    case: Case::Jugs { in_second: false },
    form: Form::LengthThenLines,
    spelling: Spelling::Own,
    impossible: "impossible",
    accepts: Accepts::Shortest,
};

const PROBLEMS: [Problem; 8] = [
    Problem { names: &["poj3414"], ..USUAL },
    Problem {
        names: &["poj1077", "hdu1043"],
        case: Case::Tiles { side: 3 },
        form: Form::Word,
        impossible: "unsolvable",
        accepts: Accepts::Any,
        ..USUAL
    },
    Problem {
        names: &["hanoi"],
        case: Case::Tower,
        form: Form::Lines,
        spelling: Spelling::Arrow,
        ..USUAL
    },
    Problem { names: &["cses2165"], case: Case::Tower, spelling: Spelling::Numbered, ..USUAL },
    Problem {
        names: &["uva10181"],
        is_counted: true,
        case: Case::Tiles { side: 4 },
        form: Form::Word,
        spelling: Spelling::Capital,
        impossible: "This puzzle is not solvable.",
        accepts: Accepts::AtMost(50),
    },
    Problem {
        names: &["uva571"],
        case: Case::Jugs { in_second: true },
        form: Form::LinesThenSuccess,
        spelling: Spelling::Lettered,
        accepts: Accepts::Any,
        ..USUAL
    },
    Problem {
        names: &["pour1"],
        is_counted: true,
        form: Form::LengthOnly,
        impossible: "-1",
        ..USUAL
    },
    Problem {
        names: &["p1242"],
        case: Case::TowerPair,
        form: Form::LinesThenLength,
        spelling: Spelling::Sentence,
        ..USUAL
    },
];

pub(crate) fn names() -> Vec<&'static str> {
    PROBLEMS.iter().flat_map(|problem| problem.names).copied().collect()
}

pub(crate) fn named(name: &str) -> Option<&'static Problem> {
    PROBLEMS
        .iter()
        .find(|problem| problem.names.iter().any(|known| known.eq_ignore_ascii_case(name)))
}
