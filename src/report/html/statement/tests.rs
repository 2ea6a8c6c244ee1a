use std::collections::BTreeMap;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use regex_lite::Regex;

use super::text::render_text;
use super::writer::RenderedText;
use crate::problem::statement::{Markup, StatementSettings};

const MARKUPS: [Markup; 4] = [Markup::Markdown, Markup::Latex, Markup::Html, Markup::Plain];

/// Renders a text of the problem `Sum`, which has the image `a.png`, the constant `n` and two samples.
fn render(markup: Markup, text: &str) -> RenderedText {
    let one = |key: &str, value: &str| BTreeMap::from([(key.into(), value.into())]);
    let settings = StatementSettings {
        markup,
        constants: one("n", "100"),
        targets: one("a.png", "a.png"),
        ..StatementSettings::default()
    };
    let samples = vec!["(first)".into(), "(second)".into()];
    render_text(text, &settings, Some("Sum"), &one("a.png", "/files/a.png"), samples).unwrap()
}

/// Each case is a text, and its HTML without line breaks and without the samples at its end.
#[track_caller]
fn assert_renders(markup: Markup, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let html = render(markup, text).html.replace('\n', "");
        assert_eq!(html.trim_end_matches("(first)(second)"), *expected, "{text}");
    }
}

#[test]
fn headings_go_below_the_title_and_do_not_repeat_it() {
    let expected = r#"<h2 id="heading-input">Input</h2><h3 id="heading-a-b">A b</h3>"#;
    let cases = [("# sum\n## Input\n### A b", expected), ("# Input\n## A b", expected)];
    assert_renders(Markup::Markdown, &cases);
}

#[test]
fn formulas_are_told_from_prices_brackets_and_code() {
    let x = "<p><math><mi>x</mi></math></p>";
    let block = r#"<p><span class="formula"><math display="block"><mi>x</mi></math></span></p>"#;
    let cases = [
        ("$x$", x),
        (r"\( x \)", x),
        ("$$x$$", block),
        ("\\[\nx\n\\]", block),
        (
            r"$\mbox{a $x$ b}$",
            "<p><math><mtext>a\u{a0}</mtext><mi>x</mi><mtext>\u{a0}b</mtext></math></p>",
        ),
        ("$5 and $6, or $5-$6", "<p>$5 and $6, or $5-$6</p>"),
        (r"a\[i\]", "<p>a[i]</p>"),
        (r"`\(x\) $x$`", r"<p><code>\(x\) $x$</code></p>"),
    ];
    assert_renders(Markup::Markdown, &cases);
}

#[test]
fn a_line_can_break_within_a_long_formula_but_not_before_its_punctuation() {
    let expected = r#"<p>a <span class="unbroken">(<math><mi>x</mi></math>),</span> b</p>"#;
    assert_renders(Markup::Markdown, &[("a ($x$), b", expected)]);
    let html = render(Markup::Markdown, "$a+b+c+d+e+f+g+h$").html;
    assert!(html.contains(r#"<mi>d</mi><mo form="infix">+</mo></math><math><mi>e</mi>"#), "{html}");
}

#[test]
fn html_in_markdown_is_text_apart_from_a_few_plain_tags() {
    let cases = [
        ("x<sub>1</sub><br><b>y", "<p>x<sub>1</sub><br><strong>y</strong></p>"),
        ("a <b id=c>b", "<p>a &#60;b id=c&#62;b</p>"),
        ("<script>&le;</script>", "<p>&#60;script&#62;≤&#60;/script&#62;</p>"),
        ("<center>\n\na\n\n</center>", r#"<figure class="to-center"><p>a</p></figure>"#),
        (
            "<img onerror=x src='a.png' alt=\"A\" width=30>",
            r#"<p><img src="/files/a.png" alt="A" width="30"></p>"#,
        ),
        (
            "[a](javascript:b) ![c](d.png)",
            r#"<p><span>a</span> <span class="missing">c</span></p>"#,
        ),
    ];
    assert_renders(Markup::Markdown, &cases);
}

#[test]
fn no_comment_is_shown() {
    let cases = [
        (Markup::Markdown, "<!-- secret -->\nkept"),
        (Markup::Markdown, "a <!-- secret\n\nsecret --> kept"),
        (Markup::Markdown, "<div>\n<!-- secret\n\nsecret -->\n</div>\n\nkept"),
        (Markup::Markdown, "kept <!-- secret"),
        (Markup::Markdown, "`<!--` kept `-->`"),
        (Markup::Latex, "% secret\n5\\% kept \\\\% secret\n$a % secret\n$"),
        (Markup::Latex, "\\iffalse secret \\ifx a \\fi secret \\else kept \\fi"),
        (Markup::Latex, "\\begin{comment}secret\\end{comment}\\verb|%| kept\\end{document}secret"),
        (Markup::Latex, "\\newcommand{\\note}[1]{}\\note{secret}\\url{http://a/%20} kept"),
        (Markup::Html, "<title>secret</title><!-- secret --><SCRIPT>secret</script>kept"),
    ];
    for (markup, text) in cases {
        let html = render(markup, text).html;
        assert!(html.contains("kept") && !html.contains("secret"), "{text}: {html}");
    }
}

#[test]
fn markers_place_the_samples_and_constants_are_filled_in() {
    let expected = "<p>100</p>(first)<p>b</p>(second)<p>c</p>";
    assert_renders(
        Markup::Markdown,
        &[("{{n}}\n\n{{nextsample}}\n\nb{{remainingsamples}}c", expected)],
    );
    assert_renders(Markup::Latex, &[(r"\constant{n}\nextsample b\remainingsamples c", expected)]);
}

#[test]
fn latex_keeps_its_text_and_its_structure() {
    let cases = [
        (r"\problemname{Sum} ``a''---b~\'e\ldots", "<p> “a”—b\u{a0}é…</p>"),
        ("\\emph{a} {\\tt --b} c\n\nd", "<p><em>a</em> <code>--b</code> c</p><p>d</p>"),
        (r"\unknown{a}", "<p>a</p>"),
        ("\\noindent%\nab%\n c", "<p>abc</p>"),
        (r"\def\m{9}\newcommand{\f}[2][a]{#1#2}\f{b}$\m$", "<p>ab<math><mn>9</mn></math></p>"),
        (
            r"\begin{itemize}\item a\begin{enumerate}\item b\end{enumerate}\item c\end{itemize}",
            r#"<ul><li><p>a</p><ol start="1"><li><p>b</p></li></ol></li><li><p>c</p></li></ul>"#,
        ),
        ("\\begin{verbatim}\n% \\a {\n\\end{verbatim}", r"<pre>% \a {</pre>"),
        (
            r"\begin{tabular}{|l|r|}a&b\\\multicolumn{2}{c}{c}\\\hline\end{tabular}",
            "<table><tr><td class=\"to-left\" colspan=\"1\">a</td><td class=\"to-right\" \
            colspan=\"1\">b</td></tr><tr><td class=\"to-center\" colspan=\"2\">c</td></tr></table>",
        ),
        (
            r"\ref{x}\begin{figure}\caption{a}\label{x}\end{figure}",
            r#"<p>1</p><figure class="to-center"><aside class="caption"><p>Figure 1: a</p></aside></figure>"#,
        ),
        (
            r"\begin{problem}{Sum}{in}{out}{1 s}{1 MB}a\InputFile b\Examples
            \begin{example}\exmp{1}{2}\end{example}c\end{problem}",
            r#"<p>a</p><h2 id="heading-input">Input</h2><p>b</p>(first)(second)<p>c</p>"#,
        ),
    ];
    assert_renders(Markup::Latex, &cases);
}

#[test]
fn an_html_page_keeps_its_structure() {
    let page = "<!DOCTYPE html><body><h1>Sum</h1><p class=x>a &amp; b<ul><li>c<li>d</ul></body>";
    let expected = "<p>a &#38; b</p><ul><li><p>c</p></li><li><p>d</p></li></ul>";
    assert_renders(Markup::Html, &[(page, expected)]);
}

#[test]
fn deep_and_repetitive_texts_give_bounded_html() {
    let repeated = |markup, piece: &str| (markup, piece.repeat((128 << 10) / piece.len()));
    let formula =
        |piece: &str| (Markup::Markdown, format!("${}x$", piece.repeat(4000 / piece.len())));
    let cases = [
        repeated(Markup::Markdown, "<b>a\\("),
        repeated(Markup::Markdown, "$a^2_i+b$ "),
        repeated(Markup::Latex, "\\emph{["),
        repeated(Markup::Html, "<ul><<a"),
        (Markup::Markdown, "> - ".repeat(10_000)),
        (Markup::Latex, format!("\\def\\a#1{{\\a{{#1#1#1#1}}\\a{{#1}}}}{}", "\\a{x}".repeat(1000))),
        (Markup::Latex, format!("${}{}$", "{".repeat(2040), "}".repeat(2040))),
        formula("\\sqrt"),
    ];
    for (markup, text) in cases {
        let html = render(markup, &text).html;
        assert!(html.len() < 9 << 20 && html.ends_with("(second)"), "{}", &text[..20]);
    }
}

#[test]
fn a_text_with_too_many_parts_is_cut_with_a_warning() {
    let rendered = render(Markup::Latex, &format!("{} last", "\\par".repeat(300_000)));
    assert!(!rendered.html.contains("last") && rendered.html.contains("too long"));
    assert_eq!(rendered.warnings, ["the statement is too long, so its end is not shown"]);
}

static VOID_TAG: LazyLock<Regex> = LazyLock::new(|| Regex::new("<(br|hr|img)([^<>]*)>").unwrap());

/// Fails unless `html` is well formed, and has only harmless elements, attributes and addresses.
fn assert_harmless(html: &str) {
    let elements = "root p h2 h3 h4 h5 a span img table tr th td figure aside ol ul li pre blockquote \
        em strong u s sub sup code kbd br hr b i math mi mn mo mtext mspace mrow mfrac msqrt mroot \
        mpadded mphantom mstyle msub msup msubsup munder mover munderover mmultiscripts mprescripts \
        mtable mtr mtd";
    let attributes = "id class href rel src alt width height depth data-tenths colspan start display \
        displaystyle scriptlevel mathvariant stretchy symmetric largeop movablelimits form lspace \
        rspace minsize maxsize accent accentunder linethickness voffset columnspan";
    let xml = format!("<root>{}</root>", VOID_TAG.replace_all(html, "<$1$2/>"));
    let document = roxmltree::Document::parse(&xml).unwrap();
    for node in document.descendants().filter(|node| !node.is_text() && !node.is_root()) {
        assert!(elements.split(' ').any(|name| name == node.tag_name().name()), "{html}");
        for attribute in node.attributes() {
            assert!(attributes.split(' ').any(|name| name == attribute.name()), "{html}");
            let starts: &[&str] = match attribute.name() {
                "href" => &["http://", "https://", "mailto:", "#heading-", "/files/a.png"],
                "src" => &["/files/a.png"],
                "id" => &["heading-"],
                _ => continue,
            };
            assert!(starts.iter().any(|start| attribute.value().starts_with(start)), "{html}");
        }
    }
}

#[test]
fn no_text_gives_markup_outside_the_allowed_elements_and_attributes() {
    let pieces = r#"< > " ' & # * ` | - [ ] ( ) { } $ $$ \ \\ % ^ _ = a é ![ ]( a.png http://a javascript:a
        <script> </script> <script/> <b> </b> </p> </div> <center> <li> <td> <img <a src= href= onload=a
        style=a <!-- --> &lt; &#0; &quot; \( \) \[ \] \text{ \href{ \url{ \color{red} \operatorname{
        \frac \verb \item \caption{ \illustration{ \includegraphics{ \def\a{ \a \begin{ \end{ tabular}
        itemize} cases} \section{ \multicolumn {{n}} $\operatorname{<script/>}$ $\text{<a>}$
        $\operatorname{<mi/onclick>}$ $\color{red}a$ \href{http://"onload="a}{ [a](http://a"b) [^a]"#;
    let pieces: Vec<&str> = pieces.split_whitespace().chain([" ", "\n", "\n\n", "\0"]).collect();
    let texts = prop::collection::vec(prop::sample::select(pieces), 1..25);
    let config = ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let check = |pieces: Vec<&str>| {
        let text = pieces.concat();
        for markup in MARKUPS {
            assert_harmless(&render(markup, &text).html);
        }
        assert_harmless(&render(Markup::Latex, &format!("\\[{text}")).html);
        Ok(())
    };
    TestRunner::new(config).run(&texts, check).unwrap();
}
