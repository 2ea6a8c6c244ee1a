//! Turns a list of allowed system calls into a seccomp program, and installs it.
//!
//! The kernel runs a new filter on every call number, so installing takes time in proportion to
//! the length of its paths. This is a binary search over ranges of numbers, because the plain list
//! that `seccompiler` makes takes longer to install than a small test takes to run.

use std::collections::BTreeMap;
use std::io;

use libc::*;

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xc000_00b7;

/// Offsets into the kernel's `seccomp_data`.
const NUMBER_AT: u32 = 0;
const ARCHITECTURE_AT: u32 = 4;
const ARGUMENTS_AT: u32 = 16;

/// A condition on the low half of an argument: its index, a mask, and the masked value.
pub type Bits = (u8, c_int, c_int);

/// The same for any word of `seccomp_data`, by its offset.
type Condition = (u32, u32, u32);

/// For each call, the sets of conditions under which it is allowed.
#[derive(Default)]
pub struct Allowed(BTreeMap<u32, Vec<Vec<Condition>>>);

fn offset(argument: u8) -> u32 {
    ARGUMENTS_AT + 8 * u32::from(argument)
}

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

/// Skips `if_true` or `if_false` instructions.
fn branch(test: u32, k: u32, if_true: u8, if_false: u8) -> sock_filter {
    sock_filter { code: (BPF_JMP | test | BPF_K) as u16, jt: if_true, jf: if_false, k }
}

fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

impl Allowed {
    pub fn always(&mut self, calls: &[c_long]) {
        self.0.extend(calls.iter().map(|&call| (call as u32, vec![Vec::new()])));
    }

    pub fn when(&mut self, call: c_long, bits: &[Bits]) {
        let conditions = bits
            .iter()
            .map(|&(argument, mask, value)| (offset(argument), mask as u32, value as u32));
        self.0.entry(call as u32).or_default().push(conditions.collect());
    }

    pub fn when_any(&mut self, call: c_long, argument: u8, values: &[c_int]) {
        values.iter().for_each(|&value| self.when(call, &[(argument, !0, value)]));
    }

    pub fn when_whole(&mut self, call: c_long, argument: u8, value: u64) {
        let halves = vec![
            (offset(argument), !0, value as u32),
            (offset(argument) + 4, !0, (value >> 32) as u32),
        ];
        self.0.entry(call as u32).or_default().push(halves);
    }

    /// Calls of another architecture have other numbers, so they end the process.
    fn compile(&self, otherwise: u32) -> Vec<sock_filter> {
        let mut ranges: BTreeMap<u32, &[Vec<Condition>]> = [(0, &[][..])].into();
        for (&call, rules) in &self.0 {
            ranges.extend([(call, &rules[..]), (call + 1, &[][..])]);
        }
        let mut ranges: Vec<_> = ranges.into_iter().collect();
        ranges.dedup_by_key(|(_, rules)| *rules);
        let start = [
            load(ARCHITECTURE_AT),
            branch(BPF_JEQ, ARCHITECTURE, 1, 0),
            statement(BPF_RET, SECCOMP_RET_KILL_PROCESS),
            load(NUMBER_AT),
        ];
        [&start[..], &search(&ranges, otherwise)].concat()
    }

    /// Puts the filter on this process and all that it starts. Any other call gets `otherwise`.
    pub fn install(&self, otherwise: u32) -> io::Result<()> {
        let mut code = self.compile(otherwise);
        let program = sock_fprog { len: code.len() as u16, filter: code.as_mut_ptr() };
        // The flag keeps older kernels from slowing programs with a guard against speculation.
        // SAFETY: the kernel only reads `program` and `code`, which outlive the call.
        match unsafe {
            syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program)
        } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

/// Each range reaches from its number to the next one's.
fn search(ranges: &[(u32, &[Vec<Condition>])], otherwise: u32) -> Vec<sock_filter> {
    if let [(_, rules)] = ranges {
        let refusal = (!rules.iter().any(Vec::is_empty)).then(|| statement(BPF_RET, otherwise));
        return rules.iter().flat_map(|rule| allow_if(rule)).chain(refusal).collect();
    }
    let (lower, upper) = ranges.split_at(ranges.len() / 2);
    let (split, lower) = (upper[0].0, search(lower, otherwise));
    let choice = match u8::try_from(lower.len()) {
        Ok(length) => vec![branch(BPF_JGE, split, length, 0)],
        Err(_) => {
            vec![branch(BPF_JGE, split, 0, 1), statement(BPF_JMP | BPF_JA, lower.len() as u32)]
        }
    };
    [choice, lower, search(upper, otherwise)].concat()
}

/// Allows the call if every condition holds, and else goes on to whatever follows.
fn allow_if(conditions: &[Condition]) -> Vec<sock_filter> {
    conditions.iter().rev().fold(
        vec![statement(BPF_RET, SECCOMP_RET_ALLOW)],
        |rest, &(offset, mask, value)| {
            let masking = (mask != !0).then(|| statement(BPF_ALU | BPF_AND | BPF_K, mask));
            let test = branch(BPF_JEQ, value, 0, rest.len() as u8);
            [load(offset)].into_iter().chain(masking).chain([test]).chain(rest).collect()
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn interpret(code: &[sock_filter], architecture: u32, call: u32, argument: u64) -> u32 {
        let data = [call, architecture, 0, 0, argument as u32, (argument >> 32) as u32];
        let (mut at, mut accumulator) = (0, 0);
        loop {
            let sock_filter { code: operation, jt, jf, k } = code[at];
            at += 1;
            match u32::from(operation) {
                BPF_RET => return k,
                0x20 => accumulator = data[k as usize / 4],
                0x54 => accumulator &= k,
                0x05 => at += k as usize,
                0x15 => at += usize::from(if accumulator == k { jt } else { jf }),
                0x35 => at += usize::from(if accumulator >= k { jt } else { jf }),
                other => panic!("unknown operation {other:#x}"),
            }
        }
    }

    #[test]
    fn exactly_the_listed_calls_are_allowed() {
        let mut allowed = Allowed::default();
        for call in 0..400 {
            match call % 7 {
                0 | 1 => allowed.always(&[call]),
                3 => allowed.when_any(call, 0, &[4, 5]),
                4 => allowed.when(call, &[(0, 1, 1), (0, 4, 4)]),
                5 => allowed.when_whole(call, 0, 1 << 32 | 7),
                _ => {}
            }
        }
        let code = allowed.compile(SECCOMP_RET_TRACE);
        for call in (0..500).chain([0x4000_0000, u32::MAX]) {
            for argument in [0, 1, 4, 5, 7, 1 << 32 | 7] {
                let expected = call < 400
                    && match call % 7 {
                        0 | 1 => true,
                        3 => [4, 5].contains(&argument),
                        4 => argument & 5 == 5,
                        5 => argument == 1 << 32 | 7,
                        _ => false,
                    };
                let action = if expected { SECCOMP_RET_ALLOW } else { SECCOMP_RET_TRACE };
                assert_eq!(
                    interpret(&code, ARCHITECTURE, call, argument),
                    action,
                    "{call}({argument})"
                );
            }
        }
        assert_eq!(interpret(&code, 0x4000_0003, 0, 0), SECCOMP_RET_KILL_PROCESS);
    }
}
