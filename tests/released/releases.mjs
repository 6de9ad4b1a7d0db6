// The released commits, and those of their tests that need not pass today. A test is named as the
// check prints it, and is followed by the reason.
//
// An `excused` test pinned a wrong result, or a refusal of what now works, so it must fail. A test
// that is `leftOut` says nothing about a user's program, so it may end either way.

const ABOUT_THE_REPOSITORY = {
  "compile/core_without_the_standard_layer": "It builds a copy of lib/.",
  "tests/packaging/cmake.test.mjs > BUILD_TESTING=OFF leaves out the tests and the examples":
    "It lists the folders of the build tree.",
  "tests/packaging/npm.test.mjs > the tarball > has a main entry of at most 50 KB gzipped, without the inspector":
    "Each release sets its own budget.",
  "tests/packaging/npm.test.mjs > the tarball > holds the built package, its licence and its README, and nothing else":
    "A later package may hold more.",
  "tests/wasm/api/types.test.mjs > every declaration has a doc comment": "It is a rule of style.",
  "tests/wasm/api/types.test.mjs > the reference names every export":
    "An old reference cannot name a new export.",
  "tests/wasm/api/types.test.mjs > yield* gives exact types, and mistakes do not compile":
    "The same types are checked apart, so that one refusal can be excused without the rest.",
};

const OLD_ORDER =
  "Its model lets a timeout fire over an outcome that is on its way, and serves resumed waiters " +
  "out of their order of arrival.";

export const RELEASES = [
  {
    commit: "8f5ad4585b3fd0b451e3ea376cb666b16033899b",
    excused: {
      "tests/packaging/cmake.test.mjs > as a subdirectory > it gives the parent include paths and no other flag":
        "Without -fstack-clash-protection, a large local overwrote another coroutine's stack.",
      "standard/loop_test/a_phase_runs_its_waiters_once_each_in_order_without_a_frame":
        "Inspection now says of a phase that has never been run that this is so.",
      "standard/trace_test/a_trace_gives_each_start_resume_and_end":
        "It pins version 1 of the format, whose coroutines Perfetto showed outside their process.",
      "standard/trace_test/updates_past_the_size_limit_are_counted_as_dropped":
        "It counts on a last update that ends past max_bytes.",
      "standard/scope_test/inspection_gives_a_scopes_parent_name_clock_and_settings":
        "A name that was cut had no ellipsis.",
      "tests/wasm/api/scopes.test.mjs > a signal is let go when its scope, one around it or the runner ends":
        "It counts a listener for each scope, which took quadratic time on one signal.",
      "model/10000_programs": OLD_ORDER,
      "tests/model/generators.test.mjs > random programs give the reference model's log when played by generators":
        OLD_ORDER,
    },
    leftOut: ABOUT_THE_REPOSITORY,
  },
];
