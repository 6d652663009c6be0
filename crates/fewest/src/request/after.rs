//! A question about the position that some moves reach, and the move that lost it if it is lost.

use std::sync::Arc;

use super::check::find_any_solution;
use super::context::RequestContext;
use super::position::AnyAttempt;
use super::{After, Loss, Position, Report, Request, SolveRequest, Status};
use crate::{Argument, Error, Outcome, Place, Verdict};

/// The report of `answer` on a start, or on the position after the moves of its record or else of the
/// request.
pub(super) fn answer_after(
    start: &Position,
    of_record: Option<&str>,
    context: RequestContext<'_>,
    answer: impl FnOnce(&Position, RequestContext<'_>) -> Result<Report, Error>,
) -> Result<Report, Error> {
    let (text, place) = match (of_record, context.request) {
        (Some(text), _) => (text, Place::Field("after")),
        (None, Request::Solve(SolveRequest { after: Some(text), .. })) => {
            (text.as_str(), Place::Argument(Argument::After))
        }
        _ => return answer(start, context),
    };
    Played::read(start, text, context).map_err(|error| error.at(place))?.report(context, answer)
}

/// The moves that were played from a start. They are all legal.
struct Played<'a> {
    start: &'a Position,
    attempt: Box<dyn AnyAttempt>,
    reached: Position,
}

impl<'a> Played<'a> {
    fn read(start: &'a Position, text: &str, context: RequestContext<'_>) -> Result<Self, Error> {
        let attempt = Arc::clone(&start.0).read_answer(text)?;
        attempt.note().into_iter().for_each(|note| context.note(note));
        if let Verdict::Illegal { at, reason } = attempt.check_legal()? {
            let error = Error::illegal_move(format!("{}: {reason}", attempt.named(at)));
            return Err(attempt.advice().into_iter().fold(error, Error::with_hint));
        }
        if let Some(rotation) = attempt.rotation_back() {
            return Err(Error::input(format!(
                "these moves leave the cube rotated, but a solution names its faces as they were held \
                 at the start; rotate it back by `{rotation}`, and add that to the moves"
            )));
        }
        Ok(Self { start, reached: attempt.end()?, attempt })
    }

    /// The report that `answer` gives on the position reached, as one on the start and the moves.
    fn report(
        &self,
        context: RequestContext<'_>,
        answer: impl FnOnce(&Position, RequestContext<'_>) -> Result<Report, Error>,
    ) -> Result<Report, Error> {
        // The search for the move that lost shares the time limit.
        let limits = &context.limits.started();
        let mut report = answer(&self.reached, RequestContext { limits, ..context })?;
        let is_lost = matches!(report.status, Status::Unsolvable(_));
        let loss = is_lost.then(|| self.loss(RequestContext { limits, ..context }));
        if let Some(loss) = loss {
            // A proof speaks of the position that its search began from as the start.
            let words = self.words(loss);
            let told = |proof| format!("{words}; with the position reached as the start, {proof}");
            report.message = report.message.map(told);
        }
        let moves = (0..self.attempt.length()).map(|index| self.attempt.move_text(index)).collect();
        let after = After { moves, reached: self.reached.clone(), loss };
        Ok(Report { start: Some(self.start.clone()), after: Some(Box::new(after)), ..report })
    }

    /// A position that is lost stays lost, so bisection finds the first. It gallops back from the end,
    /// because the last mistake is usually recent, and earlier positions take longer searches.
    fn loss(&self, context: RequestContext<'_>) -> Loss {
        // A solution of any length shows that a position was not lost.
        let limits = &context.limits.clone().with_max_moves(u64::MAX);
        let (mut first_in_doubt, mut lost, mut stride) = (0, self.attempt.length(), 1_usize);
        while first_in_doubt < lost {
            let probe = first_in_doubt.midpoint(lost).max(lost.saturating_sub(stride));
            match self.attempt.after(probe).and_then(|from| find_any_solution(&from, limits)) {
                Ok(Outcome::Unsolvable(_)) => lost = probe,
                Ok(Outcome::Solved(()) | Outcome::Unproved { .. }) => first_in_doubt = probe + 1,
                Ok(Outcome::Stopped(_)) => return Loss::By(lost as u64),
                // The position reached is proved to be lost, whatever an earlier one raises.
                Err(error) => {
                    let error = error.text(context.naming);
                    context.note(&format!("the search for an earlier loss met an error: {error}"));
                    return Loss::By(lost as u64);
                }
            }
            stride = stride.saturating_mul(2);
        }
        Loss::At(lost as u64)
    }

    fn words(&self, loss: Loss) -> String {
        let named = |number| self.attempt.named(number as usize);
        match loss {
            Loss::At(0) => "the start had no solution already".to_owned(),
            Loss::At(number) => format!("{} lost it", named(number)),
            Loss::By(number) => {
                format!(
                    "it was lost by {}, and the search for an earlier loss was stopped",
                    named(number)
                )
            }
        }
    }
}
