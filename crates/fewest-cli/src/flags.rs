//! The command's names for the arguments that the library's hints mention.

use fewest::Argument;

/// The flag that sets an argument.
pub fn flag(argument: Argument) -> &'static str {
    match argument {
        Argument::Start => "--start",
        Argument::Goal => "--goal",
        Argument::Input => "--input",
        Argument::Format => "--format",
        Argument::Pairs => "--pairs",
        Argument::Ignore => "--ignore",
        Argument::Size => "--size",
        Argument::Letters => "--letters",
        Argument::Target => "--target",
        Argument::Pegs => "--pegs",
        Argument::Set => "--set",
        Argument::Scramble => "--scramble",
        Argument::After => "--after",
        Argument::Only => "--only",
        Argument::Metric => "--metric",
        Argument::TimeLimit => "--time-limit",
        Argument::MemoryLimit => "--memory-limit",
        Argument::MaxMoves => "--max-moves",
        Argument::Checkpoint => "--checkpoint",
        Argument::Skip => "--skip",
        Argument::Take => "--take",
        Argument::Quick => "--quick",
        Argument::LengthOnly => "--length-only",
        Argument::Count => "--count",
        Argument::Distinct => "--distinct",
        Argument::All => "--all",
        Argument::Hint => "--hint",
        Argument::Explain => "--explain",
        Argument::Distance => "--distance",
        Argument::Exclude => "--exclude",
        Argument::InJug => "--in",
        Argument::Total => "--total",
        other => other.name(),
    }
}
