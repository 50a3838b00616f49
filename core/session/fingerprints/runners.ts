// The lines in which runners say how a run went. Each pattern is matched at the start of a line, after its indent.

export interface Runner {
  /** The runner's own word that the run failed. */
  failed?: RegExp;
  /** The same of a program that started the runner, which says so also where the runner was not found. */
  exited?: RegExp;
  /** One failed test or one fault. Passing tests may log such lines, so a summary after it overrules it. */
  fault?: RegExp;
  /** It says that nothing failed. */
  passed?: RegExp;
  /** It means a pass only if no line about failures is hidden, or follows. */
  finished?: RegExp;
  /** Nothing was checked. */
  unstarted?: RegExp;
  /** The run was ended from outside. */
  stopped?: RegExp;
}

/** Counts such as "1 failed, 2 passed" are alike in most test runners, and are read in `summary.ts`. */
export const RUNNERS: Record<string, Runner> = {
  shell: {
    unstarted:
      /.{0,200}(?:: command not found|: not found$|\bcommand not found: |\bis not recognized as (?:an internal|the name|a name))|\S{0,40}(?: line \d+:)? ?cd:.{0,200}[Nn]o such file|\S{1,40} (?:line \d+: )?\S{1,200} (?:No such file or directory|Permission denied)$|\S{1,20} no (?:matches found|such file or directory): |Exit code 12[67]$|error: (?:unrecognized (?:subcommand|arguments)|unexpected argument|unknown (?:command|option)|no such command)|[Uu]sage: \S/,
    stopped:
      /Exit code (?:124|130|137|143)$|\[?(?:Command )?timed out after \d|\[Request interrupted|(?:Killed|Terminated)$/,
  },
  npm: {
    exited: /npm (?:ERR!|error) /,
    unstarted:
      /npm (?:ERR!|error) (?:[Mm]issing script|enoent|could not determine executable|No workspaces found)| {0,20}This is not the tsc command|Volta error: /,
  },
  pnpm: {
    exited: /\[?(?:ELIFECYCLE|ERR_PNPM_RECURSIVE_\w+_FAIL)\b(?!.{0,4}Command ")/,
    unstarted:
      /\[?ERR_PNPM_|No projects (?:matched|found)|None of the selected packages has|ERROR.{1,3}This project is configured to use/,
  },
  yarn: { exited: /error Command failed with exit code/, unstarted: /error Command ".{1,80}" not found|Usage Error: / },
  bun: {
    failed: /[1-9]\d* fail$/,
    exited: /error: script ".{1,80}" (?:exited with code|was terminated)|Exited with code [1-9]/,
    fault: /\(fail\) |# Unhandled error between tests/,
    passed: /(?<! 0 pass\n.{0,80})0 fail$/,
    finished: /Exited with code 0$/,
    unstarted:
      /Ran 0 tests across |error: (?:Script not found|No packages matched)|The following filters did not match any test files/,
  },
  turbo: {
    exited: /Failed: +\S+#|ERROR +run failed: /,
    passed: /Tasks: +(?<tasks>[1-9]\d*) successful, \k<tasks> total|Time: .{1,20} >>> FULL TURBO/,
    unstarted: /No tasks were executed|[x×] (?:Missing tasks in project|No package found)/,
  },
  nx: {
    exited: /(?:> +)?NX .{0,12}Running targets? .{1,200} failed$|[✖×] +\d+\/\d+ (?:targets )?failed/,
    passed: /(?:> +)?NX +Successfully ran targets? /,
  },
  jest: {
    failed: /Jest: .{0,80}threshold/,
    fault: /FAIL +(?:\S{1,40} +)?\S{0,200}\.\w{1,4}\b/,
    unstarted: /No tests found\b/,
  },
  vitest: { failed: /ERROR: Coverage for .{1,100} does not meet/, unstarted: /No test files found/ },
  mocha: { failed: /[1-9]\d* failing$/, unstarted: /Error: No (?:test files|tests) found/ },
  node: {
    failed: /[#ℹ] (?:fail|cancelled) +[1-9]\d*$|✖ failing tests:/,
    fault: /not ok \d(?!.{0,200}# TODO)|test at \S{1,200}:\d+:\d+\n✖ /,
    passed: /(?<![#ℹ] pass +0\n)[#ℹ] fail +0$/,
    unstarted: /[#ℹ] tests +0$/,
  },
  playwright: { failed: /\d+ failed\n.{1,300} › .*|\d+ did not run$/, fault: /✘ +\d+ |\d+\) \[[\w -]{1,40}\] › / },
  cypress: { failed: /✖ +\d+ of \d+ failed/, passed: /✔ +All specs passed!/ },
  tsc: { failed: /(?:\S.{0,300}?(?:\): | - ))?error TS\d{4,5}: / },
  eslint: {
    failed: /✖ \d+ problems? \([1-9]|ESLint found too many warnings/,
    fault: /\d+:\d+ +error {2}/,
    finished: /✖ \d+ problems? \(0 errors|✔ No ESLint warnings or errors/,
    unstarted: /Oops! Something went wrong/,
  },
  oxlint: { failed: /Found \d+ warnings? and [1-9]\d* errors?/, passed: /Found \d+ warnings? and 0 errors/ },
  biome: {
    failed: /[×✖] Some (?:errors|warnings) were emitted/,
    fault: /[×✖] (?:Formatter would have printed|File content differs)/,
    finished: /Checked [1-9]\d* files? in \d/,
    unstarted: /[×✖] No files were processed/,
  },
  markdownlint: { fault: /\S{1,200}:\d+(?::\d+)? (?:error )?MD\d{3}\// },
  prettier: { failed: /\[warn\] Code style issues found/, passed: /All matched files use Prettier code style/ },
  bundlers: {
    failed:
      /error during build:|[x✗] Build failed in |Failed to compile\.|> Build (?:error occurred|failed because)|webpack .{0,40}compiled with [1-9]\d* errors?/,
    fault: /✘ \[ERROR\] /,
    finished:
      /✓ built in \d|(?:ESM|CJS|DTS) .{1,3} Build success in |[\d:]{8} \[build\] Complete!|webpack .{0,40}compiled (?:successfully|with \d+ warning)|[○ƒ●] +\((?:Static|Dynamic|SSG)\) /,
  },
  rollup: { failed: /\[!\] (?:\(plugin |\w{0,20}Error: )/, finished: /created \S.{0,200} in [\d.]+m?s$/ },
  docker: {
    failed: /(?:ERROR: )?failed to (?:build: failed to )?solve: /,
    finished: /#\d+ naming to \S{1,200} (?:[\d.]+s )?done$/,
    unstarted: /(?:ERROR: )?(?:Cannot connect to the Docker daemon|failed to connect to the docker API)/,
  },
  pytest: {
    failed: /!+ Interrupted: \d+ errors? during collection|FAIL Required test coverage/,
    fault: /(?:FAILED|ERROR) \S{1,200}\.py\b|=+ (?:FAILURES|ERRORS) =+$/,
    unstarted:
      /(?:=+ )?no tests ran in |ERROR: (?:file or directory )?not found: |\S{0,200}python[\d.]*: No module named/,
  },
  unittest: {
    failed: /FAILED \((?:failures|errors)=/,
    fault: /(?:FAIL|ERROR): test\w* \(/,
    passed: /Ran [1-9]\d* tests? in [\d.]+s\n\nOK\b/,
    unstarted: /Ran 0 tests in /,
  },
  tox: { failed: /evaluation failed :\(/, passed: /congratulations :\)/ },
  // The first line is also that of tsc, Biome and mypy.
  ruff: {
    failed: /Found [1-9]\d* errors?\b(?! \(\d+ fixed, 0 remaining)|[1-9]\d* files? would be reformatted/,
    fault: /[A-Z]{1,4}\d{3,4} .{1,200}\n +--> \S{1,200}\.pyi?:\d|[Ww]ould reformat:? \S/,
    passed:
      /All checks passed!|Found \d+ errors? \(\d+ fixed, 0 remaining|\d+ files? (?:already formatted|would be left unchanged)/,
  },
  mypy: { passed: /Success: no issues found/ },
  pyright: {
    failed: /[1-9]\d* errors?, \d+ warnings?, \d+ (?:info|note)/,
    passed: /0 errors, \d+ warnings?, \d+ (?:info|note)/,
  },
  flake8: { fault: /\S{1,200}\.pyi?:\d+:\d+: [A-Z]{1,3}\d{3,4}\b/ },
  pylint: { passed: /Your code has been rated at 10\.00\/10/ },
  go: {
    failed: /FAIL$|FAIL\t\S|\{"Time":"[^"]{1,40}","Action":"fail"/,
    fault: /--- FAIL: |(?:vet: )?\S{1,200}\.go:\d+:\d+: /,
    finished: /ok +\t\S|\{"Time":"[^"]{1,40}","Action":"pass","Package":"[^"]{1,200}","Elapsed"|0 issues\.$/,
    unstarted: /go: (?:cannot find main module|go\.mod file not found)/,
  },
  cargo: {
    failed:
      /test result: FAILED\.|error: (?:could not compile|(?:doc)?test (?:run )?failed|\d+ targets? failed|aborting due to)/,
    fault: /error\[E\d{4}\]: |test \S{1,200} \.\.\. FAILED/,
    passed: /Summary \[.{1,12}\] \d+ tests? run: \d+ passed(?!.{0,60}(?:failed|timed out))/,
    // Before tests, the same line is followed by their run.
    finished:
      /test result: ok\.|Finished \S{1,20} (?:profile )?\[.{1,40}\] target\(s\) in .{1,12}$(?!\s{1,12}Running )/,
    unstarted: /error: could not find `Cargo\.toml`/,
  },
  maven: {
    failed: /BUILD FAILURE|Failed to execute goal |\[Help 1\] http/,
    fault: /Tests run: \d+, +Failures: (?:[1-9]|0, Errors: [1-9])/,
    passed: /BUILD SUCCESS$/,
  },
  gradle: { failed: /BUILD FAILED\b|FAILURE: Build (?:failed|completed with)/, passed: /BUILD SUCCESSFUL\b/ },
  sbt: { failed: /\[error\] Total time: /, passed: /\[success\] Total time: / },
  dotnet: {
    failed:
      /Failed! +- Failed: |Build FAILED\.|Build failed with \d|Test Run Failed\.|Test summary: total: \d+[,;] failed: [1-9]/,
    // MSB1xxx is about the command line, so nothing was built.
    fault: /.{0,300}?: error (?:CS|FS|MSB(?!1)|NU)\d{4}: /,
    passed: /Test Run Successful\.|Test summary: total: [1-9]\d*[,;] failed: 0/,
    finished: /Passed! +- Failed: +0|Build succeeded\b|0 Error\(s\)$/,
  },
  rspec: { failed: /Failed examples:$|rspec \S{1,200} # / },
  rubocop: {
    failed: /\d+ files? inspected, [1-9]\d* offenses? detected(?!.{0,20}corrected)/,
    passed: /\d+ files? inspected, no offenses detected/,
  },
  phpunit: {
    failed: /(?:FAILURES|ERRORS)!$|Tests: \d+, Assertions: \d+, (?:Errors|Failures): /,
    passed: /OK \(\d+ tests?\b|OK, but /,
    unstarted: /No tests executed!/,
  },
  phpstan: { passed: /\[OK\] No errors/ },
  swift: {
    failed:
      /Executed \d+ tests?, with (?:.{1,30} and )?[1-9]\d* failures?|\S{1,2} +Test run with .{1,40} failed after|\*\* (?:BUILD|TEST) FAILED \*\*/,
    passed: /\*\* (?:BUILD|TEST) SUCCEEDED \*\*/,
    finished:
      /Executed [1-9]\d* tests?, with (?:.{1,30} and )?0 failures|\S{1,2} +Test run with [1-9].{1,40} passed after|Build complete!/,
  },
  elixir: {
    failed: /== Compilation error in file /,
    unstarted: /\*\* \(Mix\) (?:The task .{1,60} could not|Could not find a Mix)/,
  },
  make: {
    exited: /g?make(?:\[\d+\])?: \*\*\* (?!No )|ninja: build stopped: /,
    finished: /\[100%\] Built target |ninja: no work to do/,
    unstarted: /g?make: \*\*\* No (?:rule to make target (?!.{0,200}needed by)|targets specified)/,
  },
  compilers: {
    fault:
      /\S{1,300}:\d+(?::\d+)?: (?:fatal )?error: |collect2: error: |\^-+\^? SC\d{4}|https:\/\/www\.shellcheck\.net\/wiki\/SC/,
  },
  ctest: {
    failed: /\d+% tests passed, [1-9]\d* tests? failed|The following tests FAILED:|Errors while running CTest/,
    passed: /100% tests passed/,
    unstarted: /No tests were found!/,
  },
  googletest: { failed: /\[ {2}FAILED {2}\] \d+ tests?,|\d+ FAILED TESTS?$/, finished: /\[ {2}PASSED {2}\] [1-9]/ },
  bazel: { failed: /(?:ERROR|FAILED): Build did NOT complete/, finished: /INFO: Build completed successfully/ },
  scripts: {
    fault: /.{0,60}?[1-9]\d{0,5} ?个?(?:测试|用例)失败|(?:测试|构建|编译)失败/,
    finished: /(?:[✓✔✅] ?)?(?:All (?:\d+ )?tests passed\b|测试全部通过)/,
  },
};
