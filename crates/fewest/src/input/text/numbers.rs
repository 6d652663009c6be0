//! Whole numbers, as they are read and written.

/// Reads `7`, `07`, `+7`, `7.0` as a spreadsheet writes it, or `7.0e+00` as NumPy does. Three zeros
/// after the point are refused, because `1.000` is a thousand in much of the world.
pub(crate) fn whole_number(token: &str) -> Option<u64> {
    if let Ok(number) = token.parse() {
        return Some(number);
    }
    let is_zeros = |digits: &str| digits.bytes().all(|byte| byte == b'0');
    let Some((mantissa, exponent)) = token.split_once(['e', 'E']) else {
        let (whole, fraction) = token.split_once('.')?;
        return whole.parse().ok().filter(|_| fraction.len() != 3 && is_zeros(fraction));
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    // The sign tells `1e+0` from hexadecimal cells. An exponent beyond the digits would fill in
    // zeros where a spreadsheet has rounded digits away.
    let (shifted, rest) = fraction.split_at_checked(exponent.strip_prefix('+')?.parse().ok()?)?;
    format!("{whole}{shifted}").parse().ok().filter(|_| is_zeros(rest) && !whole.is_empty())
}

/// Such a number counts or scores a record, even where it would also be a tiny level.
pub(crate) fn is_small_number(text: &str) -> bool {
    text.trim().len() < 4 && whole_number(text.trim()).is_some()
}

/// Appends a number. Most are short, and pushing their digits is faster than copying them.
#[inline]
pub(crate) fn push_number(out: &mut String, number: u64) {
    let digit = |digit: u64| char::from(b'0' + (digit % 10) as u8);
    match number {
        ..10 => out.push(digit(number)),
        10..100 => out.extend([digit(number / 10), digit(number)]),
        _ => out.push_str(itoa::Buffer::new().format(number)),
    }
}

/// `1 move`, `2 moves`.
pub fn counted(count: impl std::fmt::Display, thing: &str) -> String {
    let count = count.to_string();
    format!("{count} {thing}{}", if count == "1" { "" } else { "s" })
}
