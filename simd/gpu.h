/* One lane for each thread of a GPU. This backend computes nothing: it is compiled as C++, in which the
 * operators can be made to record themselves. The host makes a law's graph, or a kernel, of what it hears.
 *
 * kdk_any is true, since no lane's result may depend on that: the other lanes could always make it so. */
#define KDK_RECORDS 1
#define KDK_VECTOR_BYTES KDK_WIDTH

#include "recorder.h"

static thread_local kdk_recorder *kdk_recording;

template <class T> struct kdk_traits;
#define KDK_TRAITS(T, code, mask_type)                                                                       \
    template <> struct kdk_traits<T> {                                                                       \
        typedef mask_type mask;                                                                              \
        static constexpr uint32_t type = code;                                                               \
    }
KDK_TRAITS(float, KDK_F32, int);
KDK_TRAITS(double, KDK_F64, long long);
KDK_TRAITS(int, KDK_I32, int);
KDK_TRAITS(long long, KDK_I64, long long);
KDK_TRAITS(uint32_t, KDK_U32, int);
KDK_TRAITS(uint64_t, KDK_U64, long long);

struct kdk_variable {
    uint32_t number;
};

#define KDK_NOT_INLINE __attribute__((noinline))

/* A variable of the kernel, which behaves as a vector of one T does. A static constant outlives recordings,
 * so it also holds its value itself. One that has been copied as bytes would share its variable, and spoils
 * the recording. */
template <class T> struct kdk_recorded {
    typedef kdk_recorded<typename kdk_traits<T>::mask> mask;
    const void *home = this;
    uint32_t own = 0;
    uint64_t serial = kdk_recording ? kdk_recording->serial : 0;
    bool is_computed = true;
    T constant = 0;

    kdk_recorded(kdk_variable made) : own(made.number)
    {
    }
    KDK_NOT_INLINE kdk_recorded(T value = 0) : is_computed(false), constant(value)
    {
        if (kdk_recording) own = number();
    }
    KDK_NOT_INLINE kdk_recorded(const kdk_recorded &other)
        : is_computed(other.is_computed), constant(other.constant)
    {
        if (kdk_recording) own = make(KDK_OP_COPY, other.number()).own;
    }
    template <class U>
    explicit kdk_recorded(const kdk_recorded<U> &other) : own(make(KDK_OP_SAME_BITS, other.number()).own)
    {
        static_assert(sizeof(T) == sizeof(U), "a cast keeps the bits");
    }
    KDK_NOT_INLINE kdk_recorded &operator=(const kdk_recorded &other)
    {
        if (!home) { /* it has been cleared as bytes */
            own = number();
            home = this;
            serial = kdk_recording->serial;
        }
        is_computed = true;
        kdk_recording->assign(kdk_recording, number(), other.number());
        return *this;
    }

    KDK_NOT_INLINE uint32_t number() const
    {
        if (own && home == this && serial == kdk_recording->serial) return own;
        if (is_computed) kdk_recording->control(kdk_recording, KDK_SPOIL, 0);
        return kdk_recording->constant(kdk_recording, kdk_traits<T>::type, &constant);
    }
    KDK_NOT_INLINE static kdk_recorded make(kdk_operation operation, uint32_t a, uint32_t b = 0,
                                            uint32_t c = 0, uint32_t detail = 0)
    {
        const uint32_t operands[] = {a, b, c};
        return kdk_variable{
            kdk_recording->compute(kdk_recording, kdk_traits<T>::type, operation, detail, operands)};
    }
    KDK_NOT_INLINE static kdk_recorded load(const void *address, uint32_t index = 0)
    {
        return kdk_variable{kdk_recording->load(kdk_recording, kdk_traits<T>::type, address, index)};
    }
    void store(void *address) const
    {
        kdk_recording->store(kdk_recording, kdk_traits<T>::type, address, number());
    }

    /* Its one lane. */
    kdk_recorded &operator[](size_t)
    {
        return *this;
    }
    const kdk_recorded &operator[](size_t) const
    {
        return *this;
    }
#define KDK_UNKNOWN(Plain)                                                                                   \
    explicit operator Plain() const                                                                          \
    {                                                                                                        \
        kdk_recording->control(kdk_recording, KDK_SPOIL, 0);                                                 \
        return 0;                                                                                            \
    }
    KDK_UNKNOWN(bool)
    KDK_UNKNOWN(int)
    KDK_UNKNOWN(unsigned)
    KDK_UNKNOWN(float)
    KDK_UNKNOWN(double)

    kdk_recorded operator+() const
    {
        return *this;
    }
    kdk_recorded operator-() const
    {
        return make(KDK_OP_NEGATE, number());
    }
    kdk_recorded operator~() const
    {
        return make(KDK_OP_NOT, number());
    }
#define KDK_ARITHMETIC(sign, name)                                                                           \
    KDK_NOT_INLINE friend kdk_recorded operator sign(const kdk_recorded &a, const kdk_recorded &b)           \
    {                                                                                                        \
        return make(KDK_OP_##name, a.number(), b.number());                                                  \
    }                                                                                                        \
    kdk_recorded &operator sign##=(const kdk_recorded &b)                                                    \
    {                                                                                                        \
        return *this = *this sign b;                                                                         \
    }
#define KDK_COMPARISON(sign, name, first, second, after)                                                     \
    KDK_NOT_INLINE friend mask operator sign(const kdk_recorded &a, const kdk_recorded &b)                   \
    {                                                                                                        \
        return after mask::make(KDK_OP_##name, first.number(), second.number());                             \
    }
    /* clang-format off */
    KDK_ARITHMETIC(+, ADD) KDK_ARITHMETIC(-, SUBTRACT) KDK_ARITHMETIC(*, MULTIPLY) KDK_ARITHMETIC(/, DIVIDE)
    KDK_ARITHMETIC(&, AND) KDK_ARITHMETIC(|, OR) KDK_ARITHMETIC(^, XOR)
    KDK_ARITHMETIC(<<, SHIFT_LEFT) KDK_ARITHMETIC(>>, SHIFT_RIGHT)
    KDK_COMPARISON(<, LESS, a, b, ) KDK_COMPARISON(<=, AT_MOST, a, b, ) KDK_COMPARISON(==, EQUAL, a, b, )
    KDK_COMPARISON(>, LESS, b, a, ) KDK_COMPARISON(>=, AT_MOST, b, a, ) KDK_COMPARISON(!=, EQUAL, a, b, ~)
    /* clang-format on */
};

template <class To> struct kdk_conversion;
template <class T> struct kdk_conversion<kdk_recorded<T>> {
    static kdk_recorded<T> of(const kdk_recorded<T> &value)
    {
        return value;
    }
    template <class U> static kdk_recorded<T> of(const kdk_recorded<U> &value)
    {
        return kdk_recorded<T>::make(KDK_OP_CONVERT, value.number());
    }
};

template <class T, class M>
kdk_recorded<T> kdk_pick(const kdk_recorded<M> &mask, const kdk_recorded<T> &a, const kdk_recorded<T> &b)
{
    return kdk_recorded<T>::make(KDK_OP_SELECT, mask.number(), a.number(), b.number());
}

typedef KDK_BY_WIDTH(float, double) kdk_scalar;
typedef kdk_recorded<kdk_scalar> kdk_real;
typedef kdk_real::mask kdk_mask;
typedef kdk_recorded<KDK_BY_WIDTH(uint32_t, uint64_t)> kdk_bits;
typedef kdk_recorded<double> kdk_wide;

inline kdk_scalar kdk_rounded(double value)
{
    return (kdk_scalar)value;
}

inline kdk_real kdk_rounded(const kdk_wide &value)
{
    return kdk_conversion<kdk_real>::of(value);
}

/* Brackets what only some threads do. */
struct kdk_block {
    bool is_first = true;
    kdk_block(kdk_control what, uint32_t condition)
    {
        kdk_recording->control(kdk_recording, what, condition);
    }
    ~kdk_block()
    {
        kdk_recording->control(kdk_recording, KDK_END, 0);
    }
};

#define KDK_BLOCK(what, condition)                                                                           \
    for (kdk_block block(what, condition); block.is_first; block.is_first = false)
#define KDK_LEAVE_UNLESS(mask) kdk_recording->control(kdk_recording, KDK_LEAVE_UNLESS, (mask).number())

#define KDK_C(value) kdk_rounded(value)
#define KDK_NATIVE_SQRT(x) kdk_real::make(KDK_OP_SQRT, (x).number())
#define KDK_NATIVE_FMA(a, b, c) kdk_real::make(KDK_OP_FMA, (a).number(), (b).number(), (c).number())
#define KDK_NATIVE_ANY(mask) ((void)(mask), !kdk_recording->is_spoilt)
#define KDK_NATIVE_SELECT kdk_pick

/* What C has and C++ lacks. */
struct kdk_list {
    kdk_real items[64];
    operator kdk_real *()
    {
        return items;
    }
};
#define __builtin_convertvector(value, type) kdk_conversion<type>::of(value)
#define _Static_assert static_assert
#define _Bool bool
#define restrict __restrict
