// Wrong: the fixed queen is placed without a look at the queens above it.

fn extend(n: usize, fixed: (usize, usize), columns: &mut Vec<usize>) -> usize {
    let row = columns.len() + 1;
    if row > n {
        println!("{}", columns.iter().map(usize::to_string).collect::<Vec<_>>().join(" "));
        return 1;
    }
    let mut found = 0;
    for column in 1..=n {
        let safe = (1..).zip(&*columns).all(|(r, &c)| c != column && c.abs_diff(column) != row - r);
        if if row == fixed.0 { column == fixed.1 } else { safe } {
            columns.push(column);
            found += extend(n, fixed, columns);
            columns.pop();
        }
    }
    found
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    if extend(numbers[0], (numbers[1], numbers[2]), &mut Vec::new()) == 0 {
        println!("none");
    }
}
