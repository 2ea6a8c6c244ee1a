//! Reads a time of submission, as Moodle writes it in many languages or as a spreadsheet does.

use std::sync::LazyLock;

use chrono::{NaiveDate, NaiveDateTime, NaiveTime};
use regex_lite::Regex;

use crate::submission::names::folded;

const MONTHS: [&str; 13] = [
    "january february march april may june july august september october november december",
    "jan feb mar apr may jun jul aug sep oct nov dec",
    "gener febrer març abril maig juny juliol agost setembre octubre novembre desembre",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
    "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "januari februari mars april maj juni juli augusti september oktober november december",
    "січня лютого березня квітня травня червня липня серпня вересня жовтня листопада грудня",
];

const NOT_A_TIME: &str = "it is not a date and a time in a known form";

static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d))?").expect("it is valid")
});

pub fn has_clock_time(text: &str) -> bool {
    CLOCK.is_match(text)
}

/// Reads a time such as `Monday, 2 March 2026, 9:15 PM` or `2026-03-02 21:15`. An error says why it
/// cannot be read.
pub fn parse_time(text: &str) -> Result<NaiveDateTime, &'static str> {
    let text = folded(text);
    let clock = CLOCK.captures(&text).ok_or(NOT_A_TIME)?;
    let place = clock.get(0).ok_or(NOT_A_TIME)?.range();
    let number = |name| clock.name(name).and_then(|part| part.as_str().parse().ok()).unwrap_or(0);
    let suffix = text[place.end..].replace(|c: char| c == '.' || c.is_whitespace(), "");
    let hour = match (suffix.as_str(), number("hour")) {
        ("am", 12) => 0,
        ("pm", hour @ 1..12) => hour + 12,
        ("" | "uhr", hour) | ("am", hour @ 0..12) | ("pm", hour @ 12..) => hour,
        _ => return Err(NOT_A_TIME),
    };
    let time = NaiveTime::from_hms_opt(hour, number("minute"), number("second"));
    Ok(parse_date(&text[..place.start])?.and_time(time.ok_or(NOT_A_TIME)?))
}

fn parse_date(text: &str) -> Result<NaiveDate, &'static str> {
    let digit_runs = text.split(|character: char| !character.is_ascii_digit());
    let numbers: Vec<u32> = digit_runs.filter_map(|digits| digits.parse().ok()).collect();
    let words: Vec<&str> = text
        .split(|character: char| !character.is_alphabetic())
        .filter(|word| !word.is_empty())
        .collect();
    let mut months: Vec<u32> = words.iter().filter_map(|word| month_number(word)).collect();
    months.dedup();
    // Chinese and Japanese put a sign after each number. Any other word could mean "afternoon".
    let is_numeric =
        matches!(words[..], [] | ["t"]) || (text.contains('年') && !text.contains('午'));
    let (year, month, day) = match (&numbers[..], &months[..]) {
        (&[day, year @ 1000..=9999] | &[year @ 1000..=9999, day], &[month]) => (year, month, day),
        (&[year @ 1000..=9999, month, day], []) if is_numeric => (year, month, day),
        (&[first, second, year @ 1000..=9999], []) if is_numeric => {
            if text.contains('.') || first > 12 || first == second {
                (year, second, first)
            } else if second > 12 {
                (year, first, second)
            } else {
                return Err("either the day or the month could come first");
            }
        }
        _ => return Err(NOT_A_TIME),
    };
    NaiveDate::from_ymd_opt(year as i32, month, day).ok_or("there is no such day")
}

fn month_number(word: &str) -> Option<u32> {
    let index_in = |months: &&str| months.split(' ').position(|month| month == word);
    MONTHS.iter().find_map(index_in).map(|index| index as u32 + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_time_is_read_in_every_form() {
        for text in [
            "Monday, 2 March 2026, 9:15 PM",
            "Monday, March 2, 2026, 9:15\u{202f}p.m.",
            "Montag, 2. März 2026, 21:15",
            "lundi 2 mars 2026, 21:15",
            "lunes, 2 de marzo de 2026, 21:15",
            "dilluns, 2 de març 2026, 21:15",
            "segunda-feira, 2 de março de 2026 às 21:15",
            "понедельник, 2 марта 2026, 21:15",
            "понеділок 2 березня 2026 21:15 PM",
            "2026年 03月 2日(月曜日) 21:15",
            "2026年03月2日 星期一 21:15",
            "2026-03-02T21:15:00",
            "02.03.2026 21:15",
        ] {
            assert_eq!(parse_time(text).unwrap().to_string(), "2026-03-02 21:15:00", "{text}");
        }
    }

    #[test]
    fn twelve_o_clock_is_midnight_in_the_morning() {
        let time = |text| parse_time(text).unwrap().to_string();
        assert_eq!(time("3/13/2026 12:05 AM"), "2026-03-13 00:05:00");
        assert_eq!(time("13/3/2026 12:05 PM"), "2026-03-13 12:05:00");
    }

    #[test]
    fn a_time_that_would_need_a_guess_is_refused() {
        assert!(parse_time("02/03/2026 21:15").unwrap_err().contains("could come first"));
        for text in [
            "2026-03-02",
            "2026-03-02 21:15 +01:00",
            "2026-03-02T21:15:00Z",
            "2026-03-02 오후 9:15",
            "2026年3月2日 下午9:15",
            "poniedziałek, 2 marca 2026, 21:15",
            "2.3.26 21:15",
            "30 February 2026 21:15",
            "2 March 2026 25:15",
            "46083.885",
        ] {
            assert!(parse_time(text).is_err(), "{text}");
        }
    }
}
