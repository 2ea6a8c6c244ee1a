//! Compiles a list of allowed system calls into a BPF program, and installs that as a seccomp
//! filter.
//!
//! When a filter is installed, the kernel runs it once for every call number. The time that this
//! takes depends on how many instructions each number goes through, so the program is a binary
//! search over ranges of call numbers. The linear list that the `seccompiler` crate produces takes
//! longer to install than a small test takes to run.

use std::collections::BTreeMap;
use std::io;

use libc::*;

/// The kernel's `AUDIT_ARCH_X86_64`.
#[cfg(target_arch = "x86_64")]
const NATIVE_ARCHITECTURE: u32 = 0xc000_003e;
/// The kernel's `AUDIT_ARCH_AARCH64`.
#[cfg(target_arch = "aarch64")]
const NATIVE_ARCHITECTURE: u32 = 0xc000_00b7;

// These are offsets in the kernel's `seccomp_data`, which describes a call to the filter.
const CALL_NUMBER_OFFSET: u32 = 0;
const ARCHITECTURE_OFFSET: u32 = 4;
const ARGUMENTS_OFFSET: u32 = 16;

const ALL_BITS: u32 = u32::MAX;

/// A condition on 32 bits of a system call's argument. BPF cannot load more than that at once. The
/// public constructors check the low half of the argument whose index they are given.
#[derive(Clone, Copy, PartialEq)]
pub struct ArgumentCheck {
    /// Where the 32 bits are in `seccomp_data`.
    offset: u32,
    mask: u32,
    /// The value that the bits must have after `mask` has been applied.
    expected: u32,
}

impl ArgumentCheck {
    pub fn equals(index: u8, value: c_int) -> Self {
        Self { offset: argument_offset(index), mask: ALL_BITS, expected: value as u32 }
    }

    /// Requires that `argument & mask == value`.
    pub fn masked_equals(index: u8, mask: c_int, value: c_int) -> Self {
        Self { offset: argument_offset(index), mask: mask as u32, expected: value as u32 }
    }

    /// Requires that the argument has none of `bits` set.
    pub fn bits_clear(index: u8, bits: c_int) -> Self {
        Self::masked_equals(index, bits, 0)
    }
}

/// Returns the offset of the low half of an argument. The high half comes 4 bytes later, because
/// both architectures are little-endian.
fn argument_offset(index: u8) -> u32 {
    ARGUMENTS_OFFSET + 8 * u32::from(index)
}

/// A rule allows a call if all its checks hold. A rule without checks always allows the call.
type AllowRule = Vec<ArgumentCheck>;

/// Consecutive call numbers that have the same rules. A range ends where the next one starts.
struct CallRange<'a> {
    first_call: u32,
    rules: &'a [AllowRule],
}

/// The system calls that a filter allows. A call is allowed if any one of its rules allows it.
#[derive(Default)]
pub struct AllowList {
    rules_by_call: BTreeMap<u32, Vec<AllowRule>>,
}

impl AllowList {
    /// Allows `call` with any arguments. This replaces the rules that the call had.
    pub fn allow(&mut self, call: c_long) {
        self.rules_by_call.insert(call as u32, vec![AllowRule::new()]);
    }

    pub fn allow_all(&mut self, calls: &[c_long]) {
        for &call in calls {
            self.allow(call);
        }
    }

    /// Adds a rule that allows `call` if all of `checks` hold.
    pub fn allow_if(&mut self, call: c_long, checks: &[ArgumentCheck]) {
        self.rules_by_call.entry(call as u32).or_default().push(checks.to_vec());
    }

    /// Allows `call` if the low half of the argument at `index` is one of `values`.
    pub fn allow_if_one_of(&mut self, call: c_long, index: u8, values: &[c_int]) {
        for &value in values {
            self.allow_if(call, &[ArgumentCheck::equals(index, value)]);
        }
    }

    /// Allows `call` if all 64 bits of the argument at `index` equal `value`.
    pub fn allow_if_u64_equals(&mut self, call: c_long, index: u8, value: u64) {
        let offset = argument_offset(index);
        let low_half = ArgumentCheck { offset, mask: ALL_BITS, expected: value as u32 };
        let high_half =
            ArgumentCheck { offset: offset + 4, mask: ALL_BITS, expected: (value >> 32) as u32 };
        self.allow_if(call, &[low_half, high_half]);
    }

    /// Installs the filter on this process and on all that it starts. `default_action` is the
    /// `SECCOMP_RET_*` value for the calls that are not allowed.
    pub fn install(&self, default_action: u32) -> io::Result<()> {
        let mut code = self.compile(default_action);
        let program = sock_fprog { len: code.len() as u16, filter: code.as_mut_ptr() };
        // Without this flag, older kernels turn on a mitigation of speculative execution attacks,
        // which slows programs down.
        let flags = SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        // SAFETY: The kernel only reads `program` and `code`, which outlive the call.
        match unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }

    fn compile(&self, default_action: u32) -> Vec<sock_filter> {
        let mut code = vec![
            // Another architecture numbers its calls differently, so its calls kill the process.
            load(ARCHITECTURE_OFFSET),
            branch(BPF_JEQ, NATIVE_ARCHITECTURE, 1, 0),
            statement(BPF_RET, SECCOMP_RET_KILL_PROCESS),
            load(CALL_NUMBER_OFFSET),
        ];
        code.extend(compile_search(&self.ranges(), default_action));
        code
    }

    /// Divides all possible call numbers into as few ranges as possible, in ascending order.
    fn ranges(&self) -> Vec<CallRange<'_>> {
        let mut rules_from: BTreeMap<u32, &[AllowRule]> = BTreeMap::new();
        rules_from.insert(0, &[]);
        for (&call, rules) in &self.rules_by_call {
            rules_from.insert(call, rules);
            // If the next number has rules too, the next iteration overwrites this entry.
            rules_from.insert(call + 1, &[]);
        }
        let mut ranges: Vec<CallRange> = rules_from
            .into_iter()
            .map(|(first_call, rules)| CallRange { first_call, rules })
            .collect();
        ranges.dedup_by_key(|range| range.rules);
        ranges
    }
}

/// Returns code that finds the range of the call number in the accumulator, and applies its rules.
fn compile_search(ranges: &[CallRange], default_action: u32) -> Vec<sock_filter> {
    if let [range] = ranges {
        return compile_rules(range.rules, default_action);
    }
    let (lower, upper) = ranges.split_at(ranges.len() / 2);
    let first_upper_call = upper[0].first_call;
    let lower_code = compile_search(lower, default_action);
    // The code for the lower half comes first, and a call in the upper half jumps over it.
    let mut code = match u8::try_from(lower_code.len()) {
        Ok(distance) => vec![branch(BPF_JGE, first_upper_call, distance, 0)],
        // A conditional jump can skip at most 255 instructions, but an unconditional one can skip
        // any number.
        Err(_) => vec![
            branch(BPF_JGE, first_upper_call, 0, 1),
            statement(BPF_JMP | BPF_JA, lower_code.len() as u32),
        ],
    };
    code.extend(lower_code);
    code.extend(compile_search(upper, default_action));
    code
}

/// Returns code that tries each rule in turn, and returns `default_action` if none allows the call.
fn compile_rules(rules: &[AllowRule], default_action: u32) -> Vec<sock_filter> {
    let mut code = Vec::new();
    for rule in rules {
        code.extend(compile_rule(rule));
    }
    let is_always_allowed = rules.iter().any(|rule| rule.is_empty());
    if !is_always_allowed {
        code.push(statement(BPF_RET, default_action));
    }
    code
}

/// Returns code that allows the call if every check holds, and otherwise continues after its end.
fn compile_rule(checks: &[ArgumentCheck]) -> Vec<sock_filter> {
    // The code is built backwards, because a failed check must know how much code to jump over.
    let mut code = vec![statement(BPF_RET, SECCOMP_RET_ALLOW)];
    for check in checks.iter().rev() {
        let following_code = code;
        code = vec![load(check.offset)];
        if check.mask != ALL_BITS {
            code.push(statement(BPF_ALU | BPF_AND | BPF_K, check.mask));
        }
        code.push(branch(BPF_JEQ, check.expected, 0, following_code.len() as u8));
        code.extend(following_code);
    }
    code
}

fn statement(opcode: u32, operand: u32) -> sock_filter {
    sock_filter { code: opcode as u16, jt: 0, jf: 0, k: operand }
}

/// Returns an instruction that compares the accumulator with `operand`, and then skips the given
/// number of instructions.
fn branch(comparison: u32, operand: u32, skip_if_true: u8, skip_if_false: u8) -> sock_filter {
    let opcode = BPF_JMP | comparison | BPF_K;
    sock_filter { code: opcode as u16, jt: skip_if_true, jf: skip_if_false, k: operand }
}

/// Returns an instruction that loads 32 bits of `seccomp_data` into the accumulator.
fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOAD: u32 = BPF_LD | BPF_W | BPF_ABS;
    const AND: u32 = BPF_ALU | BPF_AND | BPF_K;
    const JUMP: u32 = BPF_JMP | BPF_JA;
    const JUMP_IF_EQUAL: u32 = BPF_JMP | BPF_JEQ | BPF_K;
    const JUMP_IF_AT_LEAST: u32 = BPF_JMP | BPF_JGE | BPF_K;

    /// A value that has bits in both halves.
    const WIDE_VALUE: u64 = 1 << 32 | 7;

    /// Runs a filter as the kernel would on a call with one argument, and returns its action.
    fn interpret(code: &[sock_filter], architecture: u32, call: u32, argument: u64) -> u32 {
        let seccomp_data = [call, architecture, 0, 0, argument as u32, (argument >> 32) as u32];
        let mut position = 0;
        let mut accumulator = 0;
        loop {
            let sock_filter { code: opcode, jt, jf, k: operand } = code[position];
            position += 1;
            let distance = |holds: bool| usize::from(if holds { jt } else { jf });
            match u32::from(opcode) {
                BPF_RET => return operand,
                LOAD => accumulator = seccomp_data[operand as usize / 4],
                AND => accumulator &= operand,
                JUMP => position += operand as usize,
                JUMP_IF_EQUAL => position += distance(accumulator == operand),
                JUMP_IF_AT_LEAST => position += distance(accumulator >= operand),
                other => panic!("unknown operation {other:#x}"),
            }
        }
    }

    /// Returns a filter that has every kind of rule, and is long enough to need long jumps.
    fn example_filter() -> Vec<sock_filter> {
        let bit_0_set = ArgumentCheck::masked_equals(0, 1, 1);
        let bit_2_set = ArgumentCheck::masked_equals(0, 4, 4);
        let mut list = AllowList::default();
        for call in 0..400 {
            match call % 7 {
                0 | 1 => list.allow(call),
                3 => list.allow_if_one_of(call, 0, &[4, 5]),
                4 => list.allow_if(call, &[bit_0_set, bit_2_set]),
                5 => list.allow_if_u64_equals(call, 0, WIDE_VALUE),
                _ => {}
            }
        }
        list.compile(SECCOMP_RET_TRACE)
    }

    fn is_allowed_in_example(call: u32, argument: u64) -> bool {
        if call >= 400 {
            return false;
        }
        match call % 7 {
            0 | 1 => true,
            3 => [4, 5].contains(&argument),
            4 => argument & 5 == 5,
            5 => argument == WIDE_VALUE,
            _ => false,
        }
    }

    #[test]
    fn exactly_the_listed_calls_are_allowed() {
        let code = example_filter();
        for call in (0..500).chain([0x4000_0000, u32::MAX]) {
            for argument in [0, 1, 4, 5, 7, WIDE_VALUE] {
                let is_allowed = is_allowed_in_example(call, argument);
                let expected = if is_allowed { SECCOMP_RET_ALLOW } else { SECCOMP_RET_TRACE };
                let action = interpret(&code, NATIVE_ARCHITECTURE, call, argument);
                assert_eq!(action, expected, "{call}({argument})");
            }
        }
    }

    #[test]
    fn a_call_of_another_architecture_kills_the_process() {
        const AUDIT_ARCH_I386: u32 = 0x4000_0003;
        assert_eq!(interpret(&example_filter(), AUDIT_ARCH_I386, 0, 0), SECCOMP_RET_KILL_PROCESS);
    }
}
