//! A directed graph on numbered vertices: reachability, and Kosaraju's strongly connected components.

use crate::Stopped;
use crate::runtime::Ticker;
use crate::search::visited::Number;

/// From a vertex to a vertex.
pub(super) type Link = (Number, Number);

pub(super) const UNMARKED: Number = Number::MAX;

pub(super) struct Digraph {
    /// Where each vertex's successors begin, and where the last one's end.
    starts: Vec<usize>,
    successors: Vec<Number>,
}

impl Digraph {
    pub(super) fn new(vertices: usize, links: impl Iterator<Item = Link> + Clone) -> Self {
        let mut starts = vec![0; vertices + 1];
        links.clone().for_each(|(from, _)| starts[from as usize] += 1);
        for vertex in 0..vertices {
            starts[vertex + 1] += starts[vertex];
        }
        let mut successors = vec![0; starts[vertices]];
        for (from, to) in links {
            starts[from as usize] -= 1;
            successors[starts[from as usize]] = to;
        }
        Self { starts, successors }
    }

    fn successors(&self, vertex: Number) -> &[Number] {
        &self.successors[self.starts[vertex as usize]..self.starts[vertex as usize + 1]]
    }

    /// Gives `mark` to all that `root` reaches through unmarked vertices, and lists them in `postorder`.
    pub(super) fn mark_from(
        &self,
        root: Number,
        mark: Number,
        marks: &mut [Number],
        mut postorder: impl FnMut(Number),
        ticker: &mut Ticker<'_>,
    ) -> Result<(), Stopped> {
        let mut path = Vec::new();
        let mut next = Some(root);
        loop {
            if let Some(vertex) = next.filter(|&vertex| marks[vertex as usize] == UNMARKED) {
                marks[vertex as usize] = mark;
                path.push((vertex, self.successors(vertex).iter()));
            }
            let Some((vertex, untried)) = path.last_mut() else { return Ok(()) };
            next = untried.next().copied();
            if next.is_none() {
                postorder(*vertex);
                path.pop();
            }
            ticker.tick(0)?;
        }
    }
}

/// For each vertex, one vertex of its strongly connected component.
pub(super) fn components(
    vertices: usize,
    links: &[Link],
    ticker: &mut Ticker<'_>,
) -> Result<Vec<Number>, Stopped> {
    let forward = Digraph::new(vertices, links.iter().copied());
    let (mut marks, mut finished) = (vec![UNMARKED; vertices], Vec::with_capacity(vertices));
    for root in 0..vertices as Number {
        forward.mark_from(root, root, &mut marks, |vertex| finished.push(vertex), ticker)?;
    }
    let backward = Digraph::new(vertices, links.iter().map(|&(from, to)| (to, from)));
    marks.fill(UNMARKED);
    for root in finished.into_iter().rev() {
        backward.mark_from(root, root, &mut marks, drop, ticker)?;
    }
    Ok(marks)
}
