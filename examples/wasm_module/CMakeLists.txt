# A project of its own, which uses an installed Framewise: see docs/wasm-modules.md.
cmake_minimum_required(VERSION 3.21)
project(duel LANGUAGES C)

find_package(framewise REQUIRED)
framewise_add_wasm_module(duel duel.c)
