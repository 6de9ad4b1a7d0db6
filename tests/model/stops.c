#include "stops.h"

#include <string.h>

static struct { int parent, stops_under_way; } scopes[MOST_SCOPES];

void forget_stops(void) {
    memset(scopes, 0, sizeof scopes);
    scopes[0].parent = NOBODY;
    KEEP_IN_STATE(scopes);
}

static bool stops_a_scope(request action) {
    return action.code == SCOPE_STOP || action.code == SCOPE_DESTROY;
}

static bool is_owned(int self) {
    operation_code how = actors[self].started_by;
    return how != START && how != START_IN && actors[self].parent != NOBODY;
}

static int scope_of(int self) {
    if (self == NOBODY) return 0;
    return actors[self].started_by == NOTHING ? scope_of(actors[self].parent) : actors[self].scope;
}

void before_action(int self, request action) {
    actor *subject = &actors[action.actor];
    if (action.code == STOP) subject->was_told_to_stop = true;
    if (action.code == SCOPE_CREATE) scopes[action.number].parent = action.place;
    if (stops_a_scope(action)) scopes[action.place].stops_under_way++;
    if (action.code == START || action.code == START_IN || action.code == SPAWN ||
        action.code == FORK) {
        subject->started_by = action.code;
        subject->scope = action.code == START_IN ? action.place : scope_of(self);
    }
}

void after_action(request action) {
    if (stops_a_scope(action)) scopes[action.place].stops_under_way--;
}

static bool has_lost(int self, request contest) {
    if (contest.code == TIMEOUT) return contest.actor == self;
    if (!is_combinator(contest.code) || (contest.actor != self && contest.other != self)) {
        return false;
    }
    int other = contest.actor == self ? contest.other : contest.actor;
    if (is_inside_its_race(other)) return true;
    const actor *rival = &actors[other];
    return rival->finished && (contest.code == RACE || rival->ending.status != FW_OK);
}

bool has_cause_to_stop(int self) {
    if (actors[self].was_told_to_stop) return true;
    for (int at = scope_of(self); at != NOBODY; at = scopes[at].parent) {
        if (scopes[at].stops_under_way > 0) return true;
    }
    if (!is_owned(self)) return false;
    int owner = actors[self].parent;
    return !on->is_running(owner) ||
           has_lost(self, is_form(owner) ? actors[owner].form : actors[owner].wait);
}
