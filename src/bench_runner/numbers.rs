//! Formats rates, ratios and shares.

/// Formats a rate with three significant digits or more, and never an exponent.
pub fn human(rate: f64) -> String {
    let units = [
        (0.9995e12, 1e12, " T"),
        (0.9995e9, 1e9, " G"),
        (0.9995e6, 1e6, " M"),
        (99_999.5, 1e3, " k"),
    ];
    let (_, unit, suffix) =
        units.into_iter().find(|&(from, ..)| rate >= from).unwrap_or((0.0, 1.0, ""));
    let number = rate / unit;
    let decimals = [99.95, 9.995].iter().filter(|&&below| number < below).count();
    format!("{number:.decimals$}{suffix}")
}

pub fn times(ratio: Option<f64>) -> String {
    ratio.map_or("-".into(), |ratio| format!("{ratio:.2}x"))
}

pub fn percent(share: Option<f64>) -> String {
    share.map_or("-".into(), |share| format!("{:.0}%", share * 100.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_read_as_people_write_them() {
        let rates =
            [0.256, 9.996, 82.04, 1065.4, 99_999.4, 99_999.6, 999_600.0, 2.4e8, 1.234e9, 1.17e13];
        let texts = [
            "0.26", "10.0", "82.0", "1065", "99999", "100 k", "1.00 M", "240 M", "1.23 G", "11.7 T",
        ];
        assert_eq!(rates.map(human), texts);
    }
}
