//! Numbers as people read them.

/// What stands where there is no number.
pub const NONE: &str = "-";

/// A whole number with its thousands marked, such as `12,345`.
pub fn count(number: usize) -> String {
    mark_thousands(&number.to_string())
}

fn mark_thousands(digits: &str) -> String {
    let mut text = String::new();
    for (position, digit) in digits.chars().enumerate() {
        if position > 0 && (digits.len() - position).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A count and its noun, such as `1 run` or `2 runs`.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// A number with at least this many significant digits.
fn significant(number: f64, digits: i32) -> String {
    if number == 0.0 {
        return "0".into();
    }
    // Rounding comes first, since it can carry into a new digit.
    let rounded: f64 = format!("{number:.*e}", digits as usize - 1).parse().unwrap_or(number);
    match digits - 1 - (rounded.log10() + 1e-9).floor() as i32 {
        ..=0 => mark_thousands(&format!("{number:.0}")),
        decimals => format!("{rounded:.*}", decimals as usize),
    }
}

/// A count or a mean of counts: whole if it is whole or large, and never `0` unless it is zero.
pub fn quantity(number: f64) -> String {
    if number >= 1e9 {
        format!("{number:.2e}")
    } else if number.fract() == 0.0 {
        mark_thousands(&format!("{number:.0}"))
    } else {
        significant(number, if number < 10.0 { 2 } else { 3 })
    }
}

/// Seconds to three digits, in a unit that keeps those digits.
pub fn seconds(seconds: f64) -> String {
    match seconds {
        ..0.000_999_5 => format!("{} µs", significant(seconds * 1e6, 3)),
        ..0.999_5 => format!("{} ms", significant(seconds * 1e3, 3)),
        _ => format!("{} s", significant(seconds, 3)),
    }
}

/// A length of time that may be long, such as `90 s` or `2.5 hours`.
pub fn duration(seconds: f64) -> String {
    let (unit, name) = match seconds {
        ..120.0 => (1.0, "s"),
        ..7200.0 => (60.0, "minutes"),
        _ => (3600.0, "hours"),
    };
    format!("{} {name}", quantity(seconds / unit))
}

/// A ratio, to three digits.
pub fn ratio(ratio: f64) -> String {
    significant(ratio, 3)
}

/// A speed-up in words, so that no reader has to invert `0.02`.
pub fn speed(speed_up: f64) -> String {
    let (factor, word) =
        if speed_up < 1.0 { (1.0 / speed_up, "slower") } else { (speed_up, "faster") };
    format!("{}x {word}", significant(factor, 2))
}

/// A p-value.
pub fn probability(p: f64) -> String {
    if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_times_keep_their_digits() {
        let shown = [4.2e-6, 0.000_999_7, 0.0123, 0.999_9, 1234.56].map(seconds);
        assert_eq!(shown, ["4.20 µs", "1.00 ms", "12.3 ms", "1.00 s", "1,235 s"]);
    }

    #[test]
    fn counts_are_exact_and_small_means_are_not_zero() {
        let shown = [0.0, 0.004, 9.96, 12.34, 98_304.0, 1234.5001, 3e12].map(quantity);
        assert_eq!(shown, ["0", "0.0040", "10", "12.3", "98,304", "1,235", "3.00e12"]);
    }

    #[test]
    fn speed_is_told_from_the_slower_side() {
        let shown = [0.02, 0.93, 2.345, 1500.0].map(speed);
        assert_eq!(shown, ["50x slower", "1.1x slower", "2.3x faster", "1,500x faster"]);
    }
}
