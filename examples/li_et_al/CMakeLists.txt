cmake_minimum_required(VERSION 3.21)
project(li_et_al LANGUAGES CXX)

set(LEMMACHECK_GIT "" CACHE STRING "A git URL to fetch lemmacheck from, if it is not installed")
if(LEMMACHECK_GIT)
  include(FetchContent)
  FetchContent_Declare(lemmacheck GIT_REPOSITORY "${LEMMACHECK_GIT}" GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(lemmacheck)
else()
  find_package(lemmacheck 0.1 REQUIRED)
endif()

enable_testing()
lemmacheck_add_suite(li_et_al SOURCES claims.cpp)
