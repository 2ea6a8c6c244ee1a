//! The headings and other words by which a roster's columns are recognised. Each list is one text
//! with `|` between its items. Moodle's words are those of its language packs for English, Catalan,
//! Chinese, Dutch, French, German, Italian, Japanese, Portuguese, Russian, Spanish, Swedish and
//! Ukrainian.

use super::table::TableRow;
use crate::submission::names::folded;

/// The lists of which a plain table must have one heading.
pub const NAMING_STUDENTS: [&str; 6] = [ID, STUDENT_NUMBER, FULL_NAME, NAME, FIRST_NAME, LAST_NAME];

pub const ID: &str = "id|identifier|identificador|标识符|identificatie|identifiant|identificativo|\
    идентификатор|identifierare|ідентифікатор";
pub const STUDENT_NUMBER: &str = "student id|student number|id number|id-nummer|matrikelnummer|\
    número de id|numéro d’identification|学号";
pub const LOGIN: &str = "username|user|login|sis user id|sis login id";
pub const FULL_NAME: &str = "full name|student name|nom complet|全名|volledige naam|\
    vollständiger name|フルネーム|nome completo|полное имя|nombre completo|fullständigt namn|\
    повна назва";
/// These stand for the whole name, or for the part of it that no other column has.
pub const NAME: &str = "name|student|nom|姓名|naam|nome|氏名|фио|nombre|namn";
pub const FIRST_NAME: &str = "first name|given name|voornaam|prénom|vorname|имя|förnamn";
pub const LAST_NAME: &str = "last name|surname|family name|cognoms|achternaam|nom de famille|\
    nachname|cognome|apelido|фамилия|apellido(s)|efternamn";

pub const GRADE: &str = "grade|score|total|points|mark";
pub const TRANSLATED_GRADE: &str = "qualificació|成绩|cijfer|note|bewertung|punkte|valutazione|\
    評点|avaliação|nota|оценка|calificación|betyg|оцінка";
pub const MAXIMUM: &str = "maximum grade|maximum|max|max grade|max score|max points|\
    maximum score|maximum points|out of|points possible|qualificació màxima|最高分|maximaal cijfer|\
    note maximale|bestwertung|valutazione massima|最大評点|nota máxima|максимальная оценка|\
    calificación máxima|maxbetyg|максимальна оцінка";
/// A column with one of these headings is not meant for grades, even if it is empty.
pub const OTHER_TEXT: &str = "email|email address|notes|comment|comments|feedback|remarks|\
    section|class|department|institution";
/// A row of a plain table that has one of these in the place of a student is not one.
pub const SUMMARY: &str = "total|totals|sum|average|mean|median";

pub const STATUS: &str = "status|estat|状态|statut|stato|ステータス|estado|статус";
pub const GROUP: &str =
    "group|grup|小组|groep|groupe|gruppe|gruppo|グループ|grupo|группы|grupp|група";
pub const SUBMITTED_AT: &str = "last modified (submission)|submitted|submitted at|submission time|\
    darrera modificació (tramesa)|上次修改（作业）|laatst gewijzigd (inzending)|\
    dernière modification (travail remis)|zuletzt geändert (abgabe)|ultima modifica (consegna)|\
    最終更新日時 (提出)|última atualização (submissão)|последнее изменение (ответ)|\
    última modificación (entrega)|senast modifierat (inlämning)|востаннє змінювалося (здача)";
pub const GRADED_AT: &str = "last modified (grade)|darrera modificació (qualificació)|\
    上次修改（评分）|laatst gewijzigd (beoordeling)|dernière modification (note)|\
    zuletzt geändert (bewertung)|ultima modifica (valutazione)|最終更新日時 (評定)|\
    última atualização (avaliação)|последнее изменение (оценка)|última modificación (calificación)|\
    senast modifierat (betyg)|востаннє змінювалося (оцінка)";
pub const FEEDBACK_COMMENTS: &str = "feedback comments|comentaris de retroacció|反馈意见|\
    feedback tekstvak|feedback par commentaires|feedback als kommentar|commenti|フィードバックコメント|\
    comentários de feedback|отзыв в виде комментария|comentarios de retroalimentación|\
    återkopplingskommentarer|відгук - коментарем";

/// What stands before the number in Moodle's `Identifier`.
pub const PARTICIPANT: &str = "participant|参与人|deelnemer|teilnehmer/in|partecipante|参加者|participante|участник|deltagare|учасник";
/// What stands beside the length of the delay in the status of a late submission.
pub const LATE: &str =
    "late|tard|迟|laat|retard|spät|ritardo|遅く提出|atrasado|назад|después|sent|пізніше";

/// Returns the letters and digits of `text`, in lower case.
pub fn letters_and_digits(text: &str) -> String {
    folded(text).chars().filter(|character| character.is_alphanumeric()).collect()
}

/// Returns whether `text` is an item of `list`, apart from letter case, spaces and punctuation.
pub fn is_among(text: &str, list: &str) -> bool {
    let text = letters_and_digits(text);
    list.split('|').any(|item| letters_and_digits(item) == text)
}

/// Returns the columns whose headings are in `list`.
pub fn find_all(header: &TableRow, list: &str) -> Vec<usize> {
    (0..header.cells.len()).filter(|&column| is_among(header.value(column), list)).collect()
}

/// Returns the first column whose heading is in `list`.
pub fn find(header: &TableRow, list: &str) -> Option<usize> {
    find_all(header, list).first().copied()
}
