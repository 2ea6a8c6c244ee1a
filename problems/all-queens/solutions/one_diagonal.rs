// Wrong: it checks only the diagonals that fall to the right.

fn extend(n: usize, columns: &mut Vec<usize>, lines: &mut Vec<String>) {
    let row = columns.len();
    if row == n {
        lines.push(columns.iter().map(usize::to_string).collect::<Vec<_>>().join(" "));
    }
    for column in 1..=n {
        if columns.iter().enumerate().all(|(r, &c)| c != column && c + row != column + r) {
            columns.push(column);
            extend(n, columns, lines);
            columns.pop();
        }
    }
}

fn main() {
    let n = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    let mut lines = Vec::new();
    extend(n, &mut Vec::new(), &mut lines);
    println!("{}", if lines.is_empty() { "none".to_string() } else { lines.join("\n") });
}
