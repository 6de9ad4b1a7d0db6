// Plays a program with generators on the npm package. This is player.c's twin, and must log the
// same words. Where the two languages differ by design, player.c has the generators' habit.
import * as framewise from "framewise";

const { all, call, eager, fork, named, race, spawn, timeout } = framewise;

const MOST_ACTORS = 60;
const OPERANDS = 240;
const DEEPEST_COMBINATOR = 3;
const DEEPEST_ACTION = 7;
const LIBRARY_CODES = { TimeoutError: -1003, StoppedError: -1005, ClosedError: -1006 };
const MOST_SCOPES = 6;
const BUDGET_SECONDS = 2;
const FIXED_SECONDS = 0.25;
const STATUS_NAMES = { done: "FW_OK", failed: "FW_FAILED", stopped: "FW_STOPPED" };
const STARTS = /^(START|START_IN|SPAWN|FORK|AWAIT|TRY_AWAIT|TIMEOUT|ALL|RACE)$/;
const COMBINATORS = /^(TIMEOUT|ALL|RACE)$/;
const TARGETS = /^(STOP|PAUSE|RESUME|WAKE|PROBE|WAIT_FOR|JOIN|JOIN_ANY)$/;

class ScriptedError extends Error {
  constructor(code) {
    super("as scripted");
    this.code = code;
  }
}

function statusOf(error) {
  if (error instanceof ScriptedError) return "FW_FAILED";
  if (error instanceof framewise.StoppedError) return "FW_STOPPED";
  if (error instanceof framewise.TimeoutError) return "FW_TIMEOUT";
  if (error instanceof framewise.ClosedError) return "FW_CLOSED";
  throw error;
}

const codeOf = (error) => LIBRARY_CODES[error.name] ?? error.code ?? error.stack;

/** Each gives what `library.c` gives. */
const ACTIONS = {
  START: (play, { actor, early }) => void play.runner.currentScope.start(play.task(actor, early)),
  START_IN: (play, { actor, place }) => void play.scopes[place].start(play.task(actor)),
  STOP: (play, { actor }) => play.handle(actor).stop(),
  PAUSE: (play, { actor }) => play.handle(actor).pause(),
  RESUME: (play, { actor }) => play.handle(actor).resume(),
  WAKE: (play, { actor }) => void play.actors[actor].wake?.(),
  SCOPE_CREATE: (play, { place }) => void play.scopes.push(play.scopes[place].createScope()),
  SCOPE_STOP: (play, { place }) => play.scopes[place].stop(),
  SCOPE_DESTROY: (play, { place }) => play.scopes[place].dispose(),
  SCOPE_PAUSE: (play, { place }) => play.scopes[place].pause(),
  SCOPE_RESUME: (play, { place }) => play.scopes[place].resume(),
  SCOPE_SCALE(play, { place, b }) {
    play.scopes[place].timeScale = [0, 0.5, 1, 2][b % 4];
  },
  SCOPE_PAUSE_FOR: (play, { place, b }) => play.scopes[place].pauseFor([0, 0.5, 1, 2][b % 4] / 4),
  SET(play, { place, b }) {
    play.values[place] = b;
  },
  TRY_SEND(play, { place, item }) {
    const [FW_OK, FW_PENDING, FW_CLOSED] = [0, 1, 6];
    try {
      return play.channels[place].trySend(item) ? FW_OK : FW_PENDING;
    } catch (error) {
      if (error instanceof framewise.ClosedError) return FW_CLOSED;
      throw error;
    }
  },
  TRY_RECEIVE: (play, { place }) => play.channels[place].tryReceive()?.value,
  CLOSE: (play, { place }) => play.channels[place].close(),
  FIRE: (play) => play.event.fire(),
  RELEASE: (play) => play.semaphore.release(),
  PROBE: (play, { actor }) =>
    play.runner.count * 10 + play.handle(actor).isRunning + play.handle(actor).isPaused,
  UPDATE: (play, { a }) => play.runner.update((a % 5) / 8),
  FLUSH: (play) => play.runner.flush(),
  RUN_PHASE: (play) => play.runner.runPhase("late"),
};

/** Each gives what to yield. */
const WAITS = {
  SPAWN: (play, { actor, early }) => spawn(play.task(actor, early)),
  FORK: (play, { actor, early }) => fork(play.task(actor, early)),
  YIELD: () => undefined,
  FRAMES: (_, { a }) => framewise.waitForFrames(a % 4),
  SECONDS: (_, { a }) => framewise.waitForSeconds((a % 5) / 8),
  UNSCALED: (_, { a }) => framewise.waitForSecondsUnscaled((a % 5) / 8),
  TWEEN: (play, { place, a, b }) =>
    framewise.tween(play.values, { [place]: b }, [0, 0.125, 0.25, 0.5, 0.5, 1][a % 6]),
  FIXED: () => framewise.waitForPhase("fixed"),
  UNTIL(play, { a }, self) {
    let testsLeft = a % 4;
    return () => {
      play.say(`test ${self}`);
      play.perform(self, play.actors[self].script.inPredicate);
      return testsLeft-- === 0;
    };
  },
  PARK: (play, _, self) =>
    framewise.park((wake) => {
      play.actors[self].wake = wake;
    }),
  TICK(play, { a }, self) {
    play.actors[self].ticker ??= play.runner.createTicker((1 + (a % 3)) / 8);
    return play.actors[self].ticker.wait();
  },
  BUDGET(play, _, self) {
    if (play.handle(self).isRunning) play.piecesOfWork++;
    return play.budget.wait();
  },
  PHASE: () => framewise.waitForPhase("late"),
  EVENT: (play) => play.event.wait(),
  ACQUIRE: (play) => play.semaphore.acquire(),
  SEND: (play, { place, item }) => play.channels[place].send(item),
  RECEIVE: (play, { place }) => play.channels[place].receive(),
  WAIT_FOR: (play, { actor }) => framewise.waitFor(play.handle(actor)),
  JOIN: (play, { actor }) => play.handle(actor),
  JOIN_ANY: (play, { actor, other }) => race([play.handle(actor), play.handle(other)]),
  AWAIT: (play, { actor }) => play.task(actor),
  TRY_AWAIT: (play, { actor }) => play.task(actor),
  TIMEOUT: (play, { actor, b }) => timeout((1 + (b % 5)) / 8, play.task(actor)),
  ALL: (play, { actor, other }) => all([play.task(actor), play.task(other)]),
  RACE: (play, { actor, other }) => race([play.task(actor), play.task(other)]),
};

/** The value and the winner, as `library.c` gives them. */
function describeResult(result) {
  return result?.index === undefined ? `${result ?? 0} 0` : `${result.value ?? 0} ${result.index}`;
}

class Play {
  log = "";
  actors = [];
  values = new Float32Array(2);
  items = 0;
  piecesOfWork = 0;
  actionDepth = 0;

  constructor(program) {
    this.program = program;
  }

  say(entry) {
    this.log += `${entry};`;
  }

  sayReading() {
    const seen = [this.runner.time, this.runner.deltaTime, ...this.values];
    const [time, delta, first, second] = seen.map((each) => Math.trunc(each * 4096));
    this.say(`at ${time} ${delta}: ${first} ${second}`);
  }

  handle(actor) {
    return this.actors[actor].handle;
  }

  task(actor, early = false) {
    const { form } = this.actors[actor];
    const body = form ? WAITS[form.code](this, form) : this.body(actor);
    if (form?.isInsideItsRace) return body;
    const task = named(call(body), String(actor));
    return early ? eager(task) : task;
  }

  pickTarget(self, operand) {
    const kind = operand % 8;
    const count = this.actors.length;
    let target = kind === 2 ? count - 1 : Math.floor((Math.floor(operand / 8) * count) / 30);
    const me = this.actors[self];
    if (me) target = [self, me.parent, target, me.child, me.child][kind] ?? target;
    return this.actors[target]?.handle ? target : -1;
  }

  cast(self, operand) {
    const { actors, program } = this;
    if (actors.length === MOST_ACTORS) return -1;
    if (actors[self]) actors[self].child = actors.length;
    const script = program.scripts[operand % program.scripts.length];
    return actors.push({ script, parent: -1, child: -1 }) - 1;
  }

  castBranch(self, operand, depth, isFirst) {
    const branch = this.cast(self, operand);
    const code = this.program.branchKinds[Math.floor(operand / this.program.scripts.length)];
    if (branch < 0 || (COMBINATORS.test(code) && depth === DEEPEST_COMBINATOR)) return branch;
    const operands = [operand * 77 + branch * 31, operand * 53 + branch * 17];
    const form = this.settle(self, [code, ...operands.map((each) => each % OPERANDS)], depth + 1);
    const isSure = () => depth === 1 && isFirst && this.handle(form.actor).isRunning;
    if (form && (code !== "JOIN" || isSure())) this.actors[branch].form = form;
    return branch;
  }

  choose(self, code, operand, depth, isFirst) {
    if (COMBINATORS.test(code)) return this.castBranch(self, operand, depth, isFirst);
    if (STARTS.test(code)) return this.cast(self, operand);
    return TARGETS.test(code) ? this.pickTarget(self, operand) : 0;
  }

  /** Settles the operands, or gives nothing if the operation is left out. */
  settle(self, [code, a, b], depth = 1) {
    const request = { code, a, b, actor: 0, other: 0, place: 0, early: b % 4 === 0 };
    request.actor = this.choose(self, code, a, depth, true);
    if (/^(JOIN_ANY|ALL|RACE)$/.test(code))
      request.other = this.choose(self, code, b, depth, false);
    if (code === "START_IN") request.place = b % this.scopes.length;
    if (code.startsWith("SCOPE_") && a % 12 > 0) {
      request.place = 1 + (Math.floor(b / 4) % (this.scopes.length - 1));
    }
    if (/SEND|RECEIVE|CLOSE/.test(code)) request.place = a % 2;
    if (code === "SET" || code === "TWEEN") request.place = b % 2;
    if (code.endsWith("SEND")) request.item = ++this.items;
    if (code === "RACE" && b % 4 !== 0) this.moveADelayInside(request);
    return this.makesSense(self, request) ? request : undefined;
  }

  /** Picks a delay to go without a name, so that it gets no coroutine. */
  moveADelayInside({ actor, other }) {
    if (actor < 0 || other < 0) return;
    const forms = [other, actor].map((branch) => this.actors[branch].form);
    const delay = forms.find((form) => form?.code === "SECONDS" && form.a % 5 > 0);
    if (delay) delay.isInsideItsRace = true;
  }

  makesSense(self, { code, actor, other }) {
    if (code === "NOTHING" || actor < 0 || other < 0) return false;
    if (code === "SCOPE_CREATE") return this.scopes.length < MOST_SCOPES;
    if (code.startsWith("JOIN") && this.actors[actor].form) return false;
    if (code === "JOIN_ANY" && this.actors[other].form) return false;
    if (code === "WAIT_FOR" || code === "JOIN") return actor !== self;
    if (code !== "JOIN_ANY") return true;
    return [actor, other].every((target) => target !== self && this.handle(target).isRunning);
  }

  act(request) {
    this.say(`${request.code} ${request.actor} ${request.place}`);
    const answer = Number(ACTIONS[request.code](this, request));
    if (answer) this.say(`gave ${answer}`);
    if (request.code === "UPDATE" || request.code === "PROBE") this.sayReading();
  }

  perform(self, operation) {
    if (this.actionDepth === DEEPEST_ACTION) return;
    const request = this.settle(self, operation);
    this.actionDepth++;
    if (request) this.act(request);
    this.actionDepth--;
  }

  takeBranch(branch, result) {
    const { form } = this.actors[branch];
    if (COMBINATORS.test(form?.code)) this.takeBranches(form, result);
    else this.say(`${branch} gives ${result ?? 0}`);
  }

  takeBranches({ code, actor, other }, result) {
    if (code === "RACE") return this.takeBranch(result.index ? other : actor, result.value);
    if (code === "TIMEOUT") return this.takeBranch(actor, result);
    this.takeBranch(actor, result[0]);
    this.takeBranch(other, result[1]);
  }

  *wait(self, request) {
    const { code } = request;
    if (code === "SPAWN" || code === "FORK") {
      if (this.handle(self).isRunning) this.say(`${code} ${request.actor} 0`);
      yield WAITS[code](this, request);
      return;
    }
    try {
      const result = yield WAITS[code](this, request, self);
      const isCombinator = COMBINATORS.test(code);
      this.say(`${self} after ${code}: FW_OK ${describeResult(isCombinator ? 0 : result)}`);
      this.sayReading();
      if (isCombinator) this.takeBranches(request, result);
    } catch (error) {
      this.say(`${self} after ${code}: ${statusOf(error)} ${error.code ?? 0} 0`);
      this.sayReading();
      if (code === "AWAIT") throw error;
    }
  }

  *body(self) {
    const { script } = this.actors[self];
    this.say(`${self} begins`);
    this.actors[self].handle ??= this.runner.current;
    try {
      for (const operation of script.body) {
        const request = this.settle(self, operation);
        if (request?.code === "FAIL") throw new ScriptedError(200 + self);
        if (request?.code in WAITS) yield* this.wait(self, request);
        else if (request) this.act(request);
      }
      return 100 + self;
    } finally {
      if (script.cleanups > 0) {
        this.say(`cleanup ${self} 0`);
        this.perform(self, script.inCleanup);
      }
    }
  }

  hook(handle, entry, meddling) {
    this.say(entry);
    this.perform(Number(handle.name), this.actors[handle.name].script[meddling]);
  }

  followingHooks = {
    onStarted: (handle, parent) => {
      Object.assign(this.actors[handle.name], { handle, parent: Number(parent?.name ?? -1) });
      this.hook(handle, `started ${handle.name} by ${parent?.name ?? -1}`, "onStarted");
    },
    onFinished: (handle, status) =>
      this.hook(handle, `finished ${handle.name} ${STATUS_NAMES[status]}`, "onFinished"),
  };

  async run(hooks = this.followingHooks) {
    const runner = await framewise.createRunner({
      ...hooks,
      fixedSeconds: FIXED_SECONDS,
      onWarning() {},
      now: () => 1000 * this.piecesOfWork,
      onError: (error, handle) =>
        this.hook(handle, `report ${handle.name} ${codeOf(error)}`, "onReport"),
    });
    this.runner = runner;
    this.scopes = [runner.currentScope];
    this.channels = [0, 2].map((capacity) => runner.createChannel({ capacity }));
    this.event = runner.createEvent();
    this.semaphore = runner.createSemaphore(1);
    this.budget = runner.createBudget(BUDGET_SECONDS);

    for (const place of [0, 1]) this.act({ code: "SCOPE_CREATE", actor: 0, place });
    for (const operation of this.program.host) this.perform(-1, operation);
    this.say("destroy");
    runner.dispose();
    return this.log;
  }
}

/**
 * Gives the log of one program from `model_test --list`. With `hooks` in place of its own, the
 * program knows only the coroutines that have begun, and so logs something else than the model.
 */
export function playWithGenerators(program, hooks) {
  return new Play(program).run(hooks);
}
