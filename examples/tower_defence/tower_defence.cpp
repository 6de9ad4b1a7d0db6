// A tower defence that plays itself. Usage: tower_defence_cpp [FRAMES_PER_SECOND [SPEED]]
#include <framewise/framewise.hpp>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <list>
#include <vector>

constexpr double road_length = 20;

struct Wave {
    int count, health;
    double speed;
};

struct Tower {
    const char *name;
    double x, range, cooldown, stun;
    int damage;
};

struct Enemy {
    int id = 0, health = 0;
    double x = 0;
    float flash = 0; // Only for drawing.
    fw::scope scope; // Last, so that its coroutines are stopped while the other members exist.
};

constexpr Wave waves[] = {{3, 4, 1.5}, {4, 5, 3.5}, {5, 8, 3}};
constexpr Tower towers[] = {
    {.name = "archer", .x = 5, .range = 3.125, .cooldown = 0.45, .stun = 0, .damage = 1},
    {.name = "frost", .x = 10, .range = 2.125, .cooldown = 1.1, .stun = 0.75, .damage = 0},
    {.name = "cannon", .x = 13, .range = 4.125, .cooldown = 1.3, .stun = 0, .damage = 3},
};

class Game {
  public:
    fw::task<> play() {
        for (const Tower &tower : towers) fw::spawn(guard(tower));
        int number = 0;
        for (const Wave &wave : waves) {
            co_await send_wave(wave);
            std::printf("%.2f wave %d is over, with %d lives left\n", game_time(), ++number,
                        lives_);
        }
    }

  private:
    /// A stunned enemy's own clock falls behind, so the log goes by the root's.
    double game_time() const {
        return root_.info()->time;
    }

    /// Destroying its scope stops its walk and its flash.
    void remove(const Enemy &enemy) {
        enemies_.remove_if([id = enemy.id](const Enemy &each) { return each.id == id; });
    }

    fw::task<> walk(Enemy &enemy, double speed) {
        while (enemy.x < road_length) {
            co_await fw::phase(FW_PHASE_FIXED);
            enemy.x += speed * fw::delta_time();
        }
        lives_--;
        std::printf("%.2f enemy %d gets through\n", game_time(), enemy.id);
        remove(enemy);
    }

    /// The enemy in range that has come furthest, or null.
    Enemy *aim(const Tower &tower) {
        Enemy *best = nullptr;
        for (Enemy &each : enemies_) {
            if (std::abs(each.x - tower.x) < tower.range && (!best || each.x > best->x))
                best = &each;
        }
        return best;
    }

    void shoot(const Tower &tower, Enemy &target) {
        target.health -= tower.damage;
        const char *verb = target.health <= 0 ? "kills" : tower.stun > 0 ? "stuns" : "hits";
        std::printf("%.2f %s %s enemy %d at %.2f\n", game_time(), tower.name, verb, target.id,
                    target.x);
        if (target.health <= 0) {
            remove(target);
            return;
        }
        target.flash = 1;
        target.scope.start(fw::tween(target.flash, 0, 0.6, FW_EASE_OUT_QUAD));
        target.scope.pause_for(tower.stun);
    }

    fw::task<> guard(Tower tower) {
        for (;;) {
            co_await fw::phase(FW_PHASE_FIXED);
            Enemy *target = aim(tower);
            if (!target) continue;
            shoot(tower, *target);
            co_await fw::seconds(tower.cooldown);
        }
    }

    fw::task<> send_wave(Wave wave) {
        std::vector<fw::handle<>> walks;
        for (int i = 0; i < wave.count; i++) {
            co_await fw::seconds(0.7);
            Enemy &enemy = enemies_.emplace_back();
            enemy.id = ++enemy_count_;
            enemy.health = wave.health;
            walks.push_back(enemy.scope.start(walk(enemy, wave.speed)));
            std::printf("%.2f enemy %d enters\n", game_time(), enemy.id);
        }
        // Removing an enemy stops its walk, which counts as that walk's end.
        co_await fw::all(walks);
    }

    fw::scope_ref root_{FW_ROOT_SCOPE};
    int enemy_count_ = 0, lives_ = 10;
    std::list<Enemy> enemies_; // A list, since coroutines refer to its items.
};

// NOLINTNEXTLINE(bugprone-exception-escape): with no memory for a runner, the program may end.
int main(int argc, char **argv) {
    double frames_per_second = argc > 1 ? std::strtod(argv[1], nullptr) : 60;
    double speed = argc > 2 ? std::strtod(argv[2], nullptr) : 1;
    if (!(frames_per_second > 0 && speed > 0)) {
        std::fputs("The frame rate and the speed must be numbers above 0.\n", stderr);
        return EXIT_FAILURE;
    }
    fw::runner runner;
    runner.root_scope().set_time_scale(speed);
    Game game;
    auto playing = runner.start(game.play());
    while (playing.is_running()) runner.update(1 / frames_per_second);
}
