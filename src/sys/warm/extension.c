/* The Python module `_callbluff`, which runs the fork server's loop for server.py.
 *
 * In Python, that loop would write to some sixty pages between forks, and fault on each.
 * The interpreter has one thread, so a child needs none of the repairs of `os.fork`. */
#include "loop.h"
#include "huge_code.h"
#include "in_place.h"

/* From Python's stable ABI, so that one build needs no headers and fits every version.
 * A free-threaded Python cannot load it, and so starts cold. */
enum { STABLE_ABI = 3, NO_ARGUMENTS = 4, ONE_ARGUMENT = 8 };
typedef struct Object Object;
struct Method {
    const char *name;
    Object *(*call)(Object *, Object *);
    int flags;
    const char *documentation;
};
struct Module {
    ssize_t references;
    void *type_and_bookkeeping[4];
    const char *name, *documentation;
    ssize_t state_bytes;
    struct Method *methods;
    void *hooks[4];
};
__attribute__((weak)) Object *PyModule_Create2(struct Module *, int);
__attribute__((weak)) int PyObject_IsTrue(Object *);
__attribute__((weak)) Object *PyBytes_FromStringAndSize(const char *, ssize_t);

/* For PyPy, which has no stable ABI and calls this through cffi. Returns the request's length. */
long callbluff_serve(char **text) {
    *text = request;
    return serve();
}

static Object *serve_python(Object *module, Object *may_share_memory) {
    (void)module;
    if (PyObject_IsTrue(may_share_memory) && prepare_snapshot())
        return PyBytes_FromStringAndSize(request + 1, serve_in_place() - 1);
    move_code_to_huge_pages((uintptr_t)PyModule_Create2);
    return PyBytes_FromStringAndSize(request + 1, serve() - 1);
}

/* `os._exit` would first have the dynamic linker look up its symbol, which touches a dozen pages. */
static Object *exit_python(Object *module, Object *none) {
    (void)module, (void)none;
    quit();
    return NULL;
}

Object *PyInit__callbluff(void) {
    static struct Method methods[] = {
        {"serve", serve_python, ONE_ARGUMENT, NULL}, {"exit", exit_python, NO_ARGUMENTS, NULL}, {0}};
    static struct Module module = {.references = 1, .name = "_callbluff", .methods = methods};
    return PyModule_Create2(&module, STABLE_ABI);
}
