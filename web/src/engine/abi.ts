// The contract with web/binding. Pointers are numbers, booleans 0 or 1, and ids bigints.

/** Raise this and FWJS_VERSION together, so that a module built for another contract is refused. */
export const BINDING_VERSION = 1;

/** An `fw_step`. */
export type Step = number;
export const STEP_YIELD = 0;
export const STEP_DONE = 1;
export const STEP_STOPPED = 5;

// `fw_status`
export const OK = 0;
export const PENDING = 1;
export const FAILED = 2;
export const TIMEOUT = 5;
export const CLOSED = 6;

/** `FW_ERROR_LIMIT` */
export const ERROR_LIMIT = -1002;

/** The public name of each `fw_status` that a coroutine can have. */
export const STATUS_NAMES = ["done", "running", "failed", "stopped"] as const;

/** The key of a coroutine that is not a generator. */
export const NO_KEY = -1;
export const ROOT_SCOPE = 1n << 32n;

/** Bytes at `fwjs_text()`, which carries strings in both directions. */
export const TEXT_SIZE = 256;

export const idOf = (index: number, generation: number) =>
  (BigInt(generation) << 32n) | BigInt(index);

export interface Exports {
  malloc(size: number): number;
  free(pointer: number): void;

  fwjs_version(): number;
  fwjs_text(): number;
  fwjs_create(maxCoroutines: number, maxWakes: number, stackSize: number): number;
  fwjs_report(): void;
  fwjs_status(id: bigint): number;
  fwjs_error_fields(error: number): number;
  fwjs_runner_fields(): number;
  fwjs_slot_fields(index: number): number;
  fwjs_scope_fields(scope: bigint): number;
  fw_runner_destroy(runner: number): void;
  fw_runner_update(runner: number, dt: number): void;
  fw_runner_flush(runner: number): void;
  fw_run_phase(runner: number, phase: number): void;
  fw_runner_count(runner: number): number;
  fw_runner_frame(runner: number): bigint;
  fw_self(): bigint;
  fw_stop(id: bigint): number;
  fw_pause(id: bigint): number;
  fw_resume(id: bigint): number;
  fw_is_paused(id: bigint): number;

  fwjs_prepare_generator(key: number, frameType: number, eager: number): void;
  fwjs_start(): void;
  fwjs_start_in(scope: bigint): void;
  fwjs_spawn(): void;
  fwjs_fork(): void;
  fwjs_await(): Step;
  fwjs_timeout(seconds: number): Step;
  fwjs_branches_create(count: number): number;
  fwjs_branches_set(branches: number, count: number, index: number): void;
  fwjs_all(branches: number, count: number): Step;
  fwjs_race(branches: number, count: number): Step;
  fwjs_join(id: bigint): Step;
  fwjs_join_any(ids: number, count: number): Step;
  fwjs_winner(): number;
  fwjs_received_error(): number;

  fwjs_return(result: number): Step;
  fwjs_fail(): Step;
  fwjs_pass_on(): Step;
  fwjs_until(): Step;
  fwjs_park(): Step;
  fwjs_wake(id: bigint): void;
  fwjs_number(): number;
  fw_step_status(): number;
  fw_step_ready(status: number): Step;
  fw_step_handle(id: bigint): Step;

  fwjs_frame_type_create(): number;
  fwjs_frame_wake(id: bigint): number;
  fwjs_frame_is_holding(id: bigint): number;
  fwjs_frame_awaiter(id: bigint): bigint;
  fwjs_frame_child(id: bigint): bigint;
  fw_frame_release(id: bigint): number;

  fwjs_find_export(): number;
  fwjs_parameter_fields(cExport: number, index: number): number;
  fwjs_set_argument(index: number, value: number): void;
  fwjs_prepare_export(cExport: number): void;
  fwjs_result(cExport: number, id: bigint): number;

  fw_time(): number;
  fw_time_unscaled(): number;
  fw_delta_time(): number;
  fw_delta_time_unscaled(): number;
  fw_step_seconds(seconds: number): Step;
  fw_step_seconds_unscaled(seconds: number): Step;
  fw_step_frames(count: bigint): Step;
  fw_step_phase(phase: number): Step;
  fwjs_ticker_create(period: number): number;
  fwjs_ticker_wait(ticker: number): Step;
  fwjs_budget_create(seconds: number): number;
  fw_budget_spent(budget: number): number;
  fw_step_budget(budget: number): Step;
  fwjs_tween_create(seconds: number, easing: number): number;
  fwjs_tween_sample(tween: number): number;
  fw_step_tween(tween: number): Step;

  fw_scope_create(parent: bigint): bigint;
  fw_scope_current(): bigint;
  fw_scope_stop(scope: bigint): void;
  fw_scope_destroy(scope: bigint): void;
  fw_scope_pause(scope: bigint): void;
  fw_scope_resume(scope: bigint): void;
  fw_scope_set_time_scale(scope: bigint, scale: number): void;
  fw_scope_set_name(scope: bigint, name: number): void;

  fw_event_create(): number;
  fw_event_destroy(event: number): void;
  fw_event_set_name(event: number, name: number): void;
  fw_event_fire(event: number): number;
  fw_step_event_wait(event: number): Step;

  fw_channel_create(itemSize: number, capacity: number): number;
  fw_channel_destroy(channel: number): void;
  fw_channel_set_name(channel: number, name: number): void;
  fw_channel_close(channel: number): void;
  fw_channel_count(channel: number): number;
  fwjs_channel_send(channel: number, ticket: number): Step;
  fwjs_channel_receive(channel: number): Step;
  fwjs_channel_try_send(channel: number, ticket: number): number;
  fwjs_channel_try_receive(channel: number): number;

  fw_semaphore_create(permits: number): number;
  fw_semaphore_destroy(semaphore: number): void;
  fw_semaphore_set_name(semaphore: number, name: number): void;
  fw_semaphore_try_acquire(semaphore: number): number;
  fw_semaphore_release(semaphore: number): void;
  fw_step_semaphore_acquire(semaphore: number): Step;
}

/** What C calls. web/binding/host.h says when. */
export interface Imports {
  fwjs_on_resume(state: number): Step;
  fwjs_on_test(key: number): boolean;
  fwjs_on_cleanup(key: number): void;
  fwjs_on_destroy(key: number): void;
  fwjs_on_call(name: number, numbers: number, count: number): number;
  fwjs_on_initial_suspend(key: number, index: number, generation: number): number;
  fwjs_on_get(key: number): number;
  fwjs_on_failure(key: number, error: number): void;
  fwjs_on_final_suspend(key: number): number;
  fwjs_on_started(key: number, index: number, generation: number, parentIndex: number): void;
  fwjs_on_finished(index: number, status: number, error: number): void;
  fwjs_on_unhandled(id: bigint, error: number): void;
  fwjs_on_warning(id: bigint, message: number): void;
  fwjs_on_misuse(message: number): void;
  fwjs_on_report(): void;
  fwjs_on_now(): number;
}
