// The functions that pass between C and JavaScript. `npm run build` writes this file from the
// declarations in web/binding, which also say what each does: change those, and not this.
// Pointers and enums are numbers, booleans 0 or 1, and handles and scopes bigints.

/** What JavaScript calls. */
export interface Exports {
  fwjs_version(): number;
  fwjs_start(key: number, name: number): void;
  fwjs_start_in(key: number, name: number, scope: bigint): void;
  fwjs_spawn(key: number, name: number): void;
  fwjs_fork(key: number, name: number): void;
  fwjs_await(key: number, name: number): number;
  fwjs_timeout(key: number, name: number, seconds: number): number;
  fwjs_join(handle: bigint): number;
  fwjs_receive(handle: bigint): number;
  fwjs_join_any(handles: number, count: number): number;
  fwjs_branches_create(count: number): number;
  fwjs_branches_set(branches: number, count: number, index: number): void;
  fwjs_branches_set_delay(branches: number, index: number, seconds: number): void;
  fwjs_all(branches: number, count: number): number;
  fwjs_race(branches: number, count: number): number;
  fwjs_winner(): number;
  fwjs_received_error(): number;
  fwjs_pass_on(): number;
  fwjs_frame_type_create(): number;
  fwjs_frame_wake(handle: bigint): number;
  fwjs_frame_is_holding(handle: bigint): number;
  fwjs_frame_awaiter(handle: bigint): bigint;
  fwjs_frame_child(handle: bigint): bigint;
  fwjs_status(handle: bigint): number;
  fwjs_error_fields(error: number): number;
  fwjs_runner_fields(): number;
  fwjs_slot_fields(index: number): number;
  fwjs_dump(): number;
  fwjs_scope_fields(scope: bigint): number;
  fwjs_prepare_generator(
    key: number,
    name: number,
    type: number,
    eager: number,
    is_form: number,
  ): void;
  fwjs_prepare_join(key: number, name: number, target: bigint): void;
  fwjs_fail(): number;
  fwjs_fail_as_closed(): number;
  fwjs_number(): number;
  fwjs_until(): number;
  fwjs_park(is_load: number): number;
  fwjs_wake(handle: bigint): void;
  fwjs_wake_and_run(handle: bigint): void;
  fwjs_find_export(): number;
  fwjs_parameter_fields(entry: number, index: number): number;
  fwjs_set_argument(index: number, value: number): void;
  fwjs_prepare_export(entry: number, name: number): void;
  fwjs_result(entry: number, handle: bigint): number;
  fwjs_return(result: number): number;
  malloc(size: number): number;
  free(pointer: number): void;
  fw_runner_destroy(runner: number): void;
  fw_runner_update(runner: number, dt: number): void;
  fw_runner_flush(runner: number): void;
  fw_run_phase(runner: number, phase: number): void;
  fw_run_phase_for(runner: number, phase: number, dt: number): number;
  fw_runner_count(runner: number): number;
  fw_runner_frame(runner: number): bigint;
  fw_self(): bigint;
  fw_stop(handle: bigint): number;
  fw_pause(handle: bigint): number;
  fw_resume(handle: bigint): number;
  fw_is_paused(handle: bigint): number;
  fw_step_status_address(): number;
  fw_step_ready(status: number): number;
  fw_step_handle(handle: bigint): number;
  fw_waive_ending(): number;
  fw_note_wait(file: number, line: number): void;
  fw_frame_release(handle: bigint): number;
  fw_time(): number;
  fw_time_unscaled(): number;
  fw_delta_time(): number;
  fw_delta_time_unscaled(): number;
  fw_fixed_seconds(): number;
  fw_step_seconds(seconds: number): number;
  fw_step_seconds_unscaled(seconds: number): number;
  fw_step_frames(count: bigint): number;
  fw_step_phase(phase: number): number;
  fw_countdown_offer(countdown: number): number;
  fw_countdown_step_frame(): number;
  fw_countdown_left(countdown: number): number;
  fw_budget_spent(budget: number): number;
  fw_step_budget(budget: number): number;
  fw_scope_create(parent: bigint): bigint;
  fw_scope_current(): bigint;
  fw_scope_stop(scope: bigint): void;
  fw_scope_destroy(scope: bigint): void;
  fw_scope_pause(scope: bigint): number;
  fw_scope_resume(scope: bigint): number;
  fw_scope_pause_for(scope: bigint, seconds: number): number;
  fw_scope_set_time_scale(scope: bigint, scale: number): number;
  fw_scope_fast_forward(scope: bigint, seconds: number): number;
  fw_is_fast_forwarding(): number;
  fw_stop_fast_forward(): void;
  fw_scope_set_name(scope: bigint, name: number): void;
  fw_event_create(): number;
  fw_event_destroy(event: number): void;
  fw_event_set_name(event: number, name: number): void;
  fw_event_fire(event: number): number;
  fw_step_event_wait(event: number): number;
  fw_channel_create(item_size: number, capacity: number): number;
  fw_channel_destroy(channel: number): void;
  fw_channel_set_name(channel: number, name: number): void;
  fw_channel_close(channel: number): void;
  fw_channel_count(channel: number): number;
  fw_semaphore_create(permits: number): number;
  fw_semaphore_destroy(semaphore: number): void;
  fw_semaphore_set_name(semaphore: number, name: number): void;
  fw_semaphore_try_acquire(semaphore: number): number;
  fw_semaphore_release(semaphore: number): void;
  fw_step_semaphore_acquire(semaphore: number): number;
  fwjs_text(): number;
  fwjs_report(): void;
  fwjs_create(
    max_coroutines: number,
    max_wakes: number,
    stack_size: number,
    fixed_seconds: number,
    hooks_lifetimes: number,
  ): number;
  fwjs_ticker_create(period: number): number;
  fwjs_ticker_wait(ticker: number): number;
  fwjs_budget_create(seconds: number): number;
  fwjs_tween(block: number, seconds: number, easing: number, unscaled: number): number;
  fwjs_tween_value(handle: bigint): number;
  fwjs_scope_defer(scope: bigint, key: number): number;
  fwjs_channel_send(channel: number, ticket: number): number;
  fwjs_channel_receive(channel: number): number;
  fwjs_channel_try_send(channel: number, ticket: number): number;
  fwjs_channel_try_receive(channel: number): number;
}

/** What C calls. */
export interface Imports {
  fwjs_on_resume(state: number): number;
  fwjs_on_test(key: number): number;
  fwjs_on_tween(block: number, value: number): number;
  fwjs_on_slot(key: number, index: number, generation: number): void;
  fwjs_on_cleanup(key: number, status: number, error: number): void;
  fwjs_on_destroy(key: number, status: number, error: number): void;
  fwjs_on_call(name: number, numbers: number, count: number): number;
  fwjs_on_initial_suspend(key: number): number;
  fwjs_on_failure(key: number, error: number): void;
  fwjs_on_get(key: number): number;
  fwjs_on_final_suspend(key: number): number;
  fwjs_on_started(key: number, index: number, generation: number, parent_index: number): void;
  fwjs_on_finished(index: number, status: number, error: number): void;
  fwjs_on_unhandled(handle: bigint, error: number): void;
  fwjs_on_warning(handle: bigint, message: number, is_of_a_fork: number): void;
  fwjs_on_misuse(message: number): void;
  fwjs_on_report(unused: number): void;
  fwjs_on_deferred(key: number): void;
  fwjs_on_now(): number;
}
