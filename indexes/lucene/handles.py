"""Loops that run inside Java.

A call from Python costs as much as several hundred turns of a Java loop, and Lucene has no bulk calls.
Composing the loops from method handles keeps them inside Java with no compiled class to ship.
"""

from typing import Any

from indexes.lucene.jvm import java


def handles() -> Any:
    return java("java.lang.invoke.MethodHandles")


def signature(descriptor: str) -> Any:
    """A method's type, from a descriptor such as `(I)Ljava/nio/ByteBuffer;`."""
    loader = java_class("org.apache.lucene.index.IndexWriter").getClassLoader()
    return java("java.lang.invoke.MethodType").fromMethodDescriptorString(descriptor, loader)


def method(owner: str, name: str, descriptor: str) -> Any:
    """A handle whose first argument is the object. The name `new` gives a constructor."""
    lookup = handles().publicLookup()
    if name == "new":
        return lookup.findConstructor(java_class(owner), signature(descriptor))
    return lookup.findVirtual(java_class(owner), name, signature(descriptor))


def java_class(name: str) -> Any:
    from jnius import find_javaclass

    return find_javaclass(name)
