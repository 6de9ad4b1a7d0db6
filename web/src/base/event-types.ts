// The types of the things that emit events, and of their events. Nothing here runs.

type Subscribe = (type: never, listener: never) => unknown;

/** An `EventTarget`, something shaped like one, or an emitter with `on` and `off`. */
export type EventSource =
  | { addEventListener: Subscribe; removeEventListener: Subscribe }
  | { on: Subscribe; off: Subscribe };

/** The parameters of each of a function's overloads, up to the last eight. */
type Overloads<Fn> = Fn extends {
  (...args: infer A): unknown;
  (...args: infer B): unknown;
  (...args: infer C): unknown;
  (...args: infer D): unknown;
  (...args: infer E): unknown;
  (...args: infer F): unknown;
  (...args: infer G): unknown;
  (...args: infer H): unknown;
}
  ? A | B | C | D | E | F | G | H
  : never;

/** The function by which a source is subscribed to, in the terms that say most of its events. */
type SubscribeOf<Source> = Source extends { on: infer On; off: Subscribe }
  ? On
  : Source extends { addEventListener: infer Add }
    ? Add
    : never;

type First<List> = List extends readonly [] ? undefined : List[0 & keyof List];

/** `T`, or never if it is `any`, which says nothing. */
type Known<T> = 0 extends 1 & T ? never : T;

/** Everything that listeners may be given by the overloads that take `Type`. */
type Candidates<Args, Type> = Args extends [
  infer Taken,
  (...args: infer Given) => unknown,
  ...unknown[],
]
  ? Type extends Taken
    ? Known<First<Given>>
    : never
  : never;

type ListenerFor<Given> = [Given] extends [undefined]
  ? (event?: Given) => void
  : (event: Given) => void;

/**
 * The candidates that suit `Type`. A generic `on` cannot be asked what one type of event gives, only
 * whether it would take a listener for each candidate.
 */
type Suiting<On, Type, Candidate> = Candidate extends unknown
  ? On extends (type: Type, listener: ListenerFor<Candidate>) => unknown
    ? Candidate
    : never
  : never;

type Declared<On, Type> = Suiting<On, Type, Candidates<Overloads<On>, Type>>;

type OrUnknown<T> = [T] extends [never] ? unknown : T;

/** The types of event that `Source` declares. An `EventTarget` may have any. */
export type EventName<Source> = Source extends EventTarget
  ? string
  : [Extract<Overloads<SubscribeOf<Source>>[0], string>] extends [never]
    ? string
    : Extract<Overloads<SubscribeOf<Source>>[0], string>;

/** What `Source` gives for that type of event: read from its `onclick` or the like, or its `on`. */
export type EventOf<Source, Type extends string> = `on${Type}` extends keyof Source
  ? NonNullable<Source[`on${Type}`]> extends (event: infer E) => unknown
    ? E
    : Event
  : Source extends EventTarget
    ? Source extends { on: infer On }
      ? OrUnknown<Declared<On, Type>>
      : Event
    : OrUnknown<Declared<SubscribeOf<Source>, Type>>;

/**
 * A source, from which TypeScript infers `Members` one by one. Inferred whole, the type of `this` or
 * of a generic source would stay open, and no event could be looked up in it.
 */
export type SourceWith<Members> = EventSource | { [Key in keyof Members]: Members[Key] };

/** Any source, if the caller has stated the type of its events. The text is for errors. */
export type StatedSource<T> = [T] extends [never]
  ? "a source that has this type of event"
  : EventSource;
