//! Times and sizes with their units.

use std::time::Duration;

/// Below this the program itself would not fit.
const LEAST_MEMORY: u64 = 10_000_000;

/// Reads a time such as `1.5s`, or says how to write one.
pub fn duration(text: &str) -> Result<Duration, String> {
    let scale = |unit: &str| match unit {
        "ms" => Some(1e-3),
        "" | "s" | "sec" => Some(1.0),
        "m" | "min" => Some(60.0),
        "h" => Some(3600.0),
        _ => None,
    };
    let time = scaled(text, scale).and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| "write a number with ms, s, m or h, as in 1.5s".to_owned())
}

/// Reads a limit on memory such as `500M`, or says how to write one.
pub fn bytes(text: &str) -> Result<u64, String> {
    match size(text)? {
        ..LEAST_MEMORY => {
            Err("the least limit is 10M, because the program itself takes nearly that".to_owned())
        }
        bytes => Ok(bytes),
    }
}

pub(crate) fn size(text: &str) -> Result<u64, String> {
    let scale = |unit: &str| {
        let unit = unit.strip_suffix('b').unwrap_or(unit);
        let (prefix, base) =
            unit.strip_suffix('i').map_or((unit, 1000.0_f64), |prefix| (prefix, 1024.0));
        Some(base.powi(["", "k", "m", "g", "t"].iter().position(|known| *known == prefix)? as i32))
    };
    let bytes = scaled(text, scale).map(|bytes| bytes as u64);
    bytes.ok_or_else(|| "write a number with K, M, G or T, as in 500M".to_owned())
}

fn scaled(text: &str, scale: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    let unit = text.trim_start_matches(|mark: char| mark.is_ascii_digit() || mark == '.');
    let number: f64 = text[..text.len() - unit.len()].parse().ok()?;
    Some(number * scale(&unit.trim().to_lowercase())?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_read() {
        assert_eq!(duration("1.5s"), Ok(Duration::from_millis(1500)));
        assert_eq!(duration("2m"), Ok(Duration::from_secs(120)));
        assert_eq!(bytes("500M"), Ok(500_000_000));
        assert_eq!(bytes("1 GiB"), Ok(1 << 30));
        for bad in ["", "-1", "1e400", "1.2.3s", "5 parsecs"] {
            assert!(duration(bad).is_err() && bytes(bad).is_err(), "{bad}");
        }
        assert!(bytes("500").is_err());
    }
}
