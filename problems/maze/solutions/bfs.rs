// Breadth-first search, in which each queued route carries the set of cells that it has visited.
use std::collections::VecDeque;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i32> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (n, m) = (numbers[0], numbers[1]);
    let (start, finish) = ((numbers[3], numbers[4]), (numbers[5], numbers[6]));
    let bit = |(x, y): (i32, i32)| 1u32 << ((x - 1) * m + y - 1);
    let blocked = numbers[7..].chunks(2).fold(0, |set, cell| set | bit((cell[0], cell[1])));

    let mut routes = 0;
    let mut queue = VecDeque::from([(start, blocked | bit(start))]);
    while let Some(((x, y), visited)) = queue.pop_front() {
        for next in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)] {
            if !(1..=n).contains(&next.0) || !(1..=m).contains(&next.1) || visited & bit(next) != 0 {
                continue;
            }
            if next == finish {
                routes += 1;
            } else {
                queue.push_back((next, visited | bit(next)));
            }
        }
    }
    println!("{routes}");
}
