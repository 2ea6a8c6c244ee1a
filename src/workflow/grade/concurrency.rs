//! Decides how many students are graded at once when workers do the judging. Each has a thread that
//! mostly waits, and holds their programs in memory meanwhile.

use super::download::Student;
use crate::model::units::MIB;
use crate::submission::{MAX_PROGRAM_BYTES, SubmittedFile};

/// The most bytes of submitted files that the students being graded at one time may have together.
const MAX_BYTES_UNDER_WAY: u64 = 256 * MIB;
/// This many students are graded at once however large their files are.
const MIN_THREADS: usize = 4;

/// Returns `wanted`, or fewer if so many students could take too much memory.
pub fn thread_count(students: &[Student], problem_count: usize, wanted: usize) -> usize {
    let size_of_attempt = |files: &[SubmittedFile]| {
        let total: u64 = files.iter().map(|file| file.content.size()).sum();
        // A file that names no problem is read with the program for each of them.
        total.min(MAX_PROGRAM_BYTES) * problem_count as u64
    };
    let size_of_student = |student: &Student| {
        let attempts = (0..student.attempt_count()).map(|attempt| student.files_of(attempt));
        attempts.map(size_of_attempt).max().unwrap_or(0)
    };
    threads_for_sizes(students.iter().map(size_of_student).collect(), wanted)
}

fn threads_for_sizes(mut sizes: Vec<u64>, wanted: usize) -> usize {
    sizes.sort_unstable_by_key(|&size| std::cmp::Reverse(size));
    let mut total = 0;
    for (count, size) in sizes.into_iter().take(wanted).enumerate() {
        total += size;
        if total > MAX_BYTES_UNDER_WAY {
            return count.max(MIN_THREADS);
        }
    }
    wanted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_large_submission_does_not_hold_back_a_class() {
        let mut sizes = vec![4000; 3000];
        sizes[1500] = 64 * MIB;
        assert_eq!(threads_for_sizes(sizes, 128), 128);
    }

    #[test]
    fn many_large_submissions_are_graded_a_few_at_a_time() {
        assert_eq!(threads_for_sizes(vec![16 * MIB; 3000], 128), 16);
        assert_eq!(threads_for_sizes(vec![640 * MIB; 3000], 128), MIN_THREADS);
    }
}
